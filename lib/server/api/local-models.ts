import { LocalProgress } from "@/lib/domain/local-model";
import { actionById, ById, operation } from "./operation";

/** An id is the catalogue's, or the path of a GGUF file. */
export const localModels = {
  progress: operation
    .input(ById)
    .output(LocalProgress)
    .handler(({ context, input }) => context.localModels.progress(input.id)),

  download: actionById.handler(({ context, input }) => context.localModels.download(input.id)),

  cancel: actionById.handler(({ context, input }) => context.localModels.cancel(input.id)),

  remove: actionById.handler(({ context, input }) => context.localModels.remove(input.id)),
};
