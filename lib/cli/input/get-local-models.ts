import type { LocalKind, LocalState } from "@/lib/domain/local-model";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { describeDownloads, progressText } from "@/lib/models/local/catalogue";
import { kindOf, unknownModel } from "@/lib/models/local/library";
import { parseModel } from "@/lib/models/providers";
import { currentLocal } from "@/lib/server/providers/open-model";
import { InputError } from "@/lib/utils/errors";
import { plain } from "../output/terminal";
import { askApproval, hasPerson } from "./ask-person";

export type ModelNames = Partial<Record<"model" | "rewriter" | "judge" | "embeddings", string>>;

/** Downloads whatever the local models named on the command line still lack. */
export async function getLocalModels(names: ModelNames): Promise<void> {
  const { model, rewriter, judge, embeddings } = names;
  const chats = [model, rewriter, judge].filter((name) => name !== undefined).map(parseModel);
  const embedding = embeddings === undefined ? undefined : parseEmbeddingModel(embeddings);
  for (const { provider, id } of chats) if (provider === "local") await get(id, "chat");
  if (embedding?.provider === "local") await get(embedding.id, "embedding");
}

async function get(id: string, kind: LocalKind): Promise<void> {
  if (kindOf(id) !== kind) throw unknownModel(id, kind);
  const { library } = currentLocal();
  const needs = describeDownloads(await library.state(id));
  if (needs.length === 0) return;
  console.error([plain(`local:${id} needs, once:`), ...needs].join("\n  "));

  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  process.on("SIGINT", stop).on("SIGTERM", stop);
  const { isTTY } = process.stderr;
  let timer: NodeJS.Timeout | undefined;
  try {
    // Without a terminal there is nobody to ask, so naming the model counts as consent to download
    // it.
    if (hasPerson() && !(await askApproval("the download", stopper.signal))) {
      throw new InputError("Nothing was downloaded.");
    }
    const show = (state: LocalState): void =>
      void process.stderr.write(
        isTTY ? `\r\x1b[K  ${progressText(state)}` : `  ${progressText(state)}\n`,
      );
    timer = setInterval(() => library.state(id).then(show), isTTY ? 250 : 10_000);
    await library.download(id, stopper.signal).catch((error) => {
      throw stopper.signal.aborted
        ? new InputError("Stopped. The same command resumes it.")
        : error;
    });
  } finally {
    clearInterval(timer);
    if (isTTY) process.stderr.write("\r\x1b[K");
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}
