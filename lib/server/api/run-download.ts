import type { PackedConversation } from "@/lib/domain/run-file";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { yieldToRequests } from "@/lib/utils/event-loop";
import { fileStem } from "@/lib/utils/phrases";
import { writeRunFile } from "../sharing/run-file";
import { runPageOf } from "../sharing/run-page";
import { download, type Streamed } from "./streams";

const FILE_TYPES = { json: "application/json", html: "text/html; charset=utf-8" };

/** Sends a text that is ready, and lets the server answer other requests between its pieces. */
export function downloadPieces(stem: string, kind: "json" | "html", ready: string[]): Streamed {
  async function* pieces(): AsyncGenerator<string> {
    for (const piece of ready) {
      yield piece;
      await yieldToRequests();
    }
  }
  return download({ name: `${stem}.${kind}`, type: FILE_TYPES[kind], pieces: pieces() });
}

/** A shared conversation as a run file, or as an HTML page that contains the run file. */
export async function downloadRun(
  copy: PackedConversation,
  kind: "json" | "html",
): Promise<Streamed> {
  const runFile = await writeRunFile(copy);
  // The name comes from the shared copy, in which the question has been masked.
  const stem = fileStem(questionOf(copy.runs.at(-1)?.events ?? []) ?? "", "run");
  return downloadPieces(
    `${stem}.whetstone`,
    kind,
    kind === "html" ? await runPageOf(runFile) : runFile,
  );
}
