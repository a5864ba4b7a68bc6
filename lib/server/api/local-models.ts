import { z } from "zod";
import { LocalProgress } from "@/lib/domain/local-model";
import { ById, operation } from "./operation";

/** An id is the catalogue's, or the path of a GGUF file. */
const onModel = operation.input(ById);

export const localModels = {
  progress: onModel
    .output(LocalProgress)
    .handler(({ context, input }) => context.localModels.progress(input.id)),

  download: onModel
    .output(z.void())
    .handler(({ context, input }) => context.localModels.download(input.id)),

  cancel: onModel
    .output(z.void())
    .handler(({ context, input }) => context.localModels.cancel(input.id)),

  remove: onModel
    .output(z.void())
    .handler(({ context, input }) => context.localModels.remove(input.id)),
};
