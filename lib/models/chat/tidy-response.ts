import type { Json, JsonObject } from "@/lib/domain/json";
import type { Draft } from "../draft";
import { createChunkReader } from "./read-chunks";

const encoder = new TextEncoder();

/**
 * Stands between a Chat Completions stream and the SDK, which would drop or choke on what real
 * servers send. Calls, reasoning and failures are taken out here; the SDK gets the rest as well-formed chunks,
 * merged where they arrived together, which also spares it most of its work.
 */
export function tidyChatResponse(response: Response, draft: Draft): Response {
  const source = response.body?.getReader();
  const decoder = new TextDecoder();
  const chunks = createChunkReader(draft);

  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    let ready: JsonObject[] = [];
    let isOver = false;
    while (ready.length === 0 && !isOver) {
      // A cut socket ends the stream like any other: what is missing by then tells the story.
      const next = await source?.read().catch(() => undefined);
      if (next?.value) ready = chunks.feed(decoder.decode(next.value, { stream: true }));
      isOver = !next?.value || draft.error !== undefined || chunks.isDone();
    }
    if (isOver) ready.push(...chunks.end());
    controller.enqueue(encoder.encode(ready.map(asEvent).join("")));
    if (!isOver) return;
    controller.close();
    if (source) void release(source);
  }

  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
}

function asEvent(chunk: Json): string {
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

/** Lets a finished stream end by itself, which keeps its connection for the next request. */
async function release(source: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  const cancel = (): void => void source.cancel().catch(() => undefined);
  const timer = setTimeout(cancel, 100);
  const next = await source.read().catch(() => undefined);
  clearTimeout(timer);
  if (next && !next.done) cancel();
}
