import { createParser } from "eventsource-parser";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { createDecoder } from "@/lib/utils/decode-text";
import { isInputError } from "@/lib/utils/errors";
import { parseJson, stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import type { ChunkReader } from "../wires/wire";
import { classifyError, errorIn } from "./classify-error";
import { type Draft, failInStream, noteQuirk } from "./draft";
import { failAsEndless } from "./reply-limits";

/**
 * Reads the provider's stream as it comes, and gives a tidied copy of what is left for the SDK. The
 * SDK would drop or choke on much that real servers send, and most of its cost is for each chunk.
 */
export async function readEvents(
  response: Response,
  draft: Draft,
  reader: ChunkReader,
  onBytes: () => void,
): Promise<Response | undefined> {
  let sawDone = false;
  let isClosing = false;
  /** The body so far, until an event shows that it is a stream. */
  let unstreamed: string | undefined = "";

  function take(chunk: Json): void {
    if (errorIn(chunk)) failInStream(draft, classifyError({ body: chunk }));
    else reader.take(chunk);
  }

  const parser = createParser({
    onEvent({ event, data }) {
      unstreamed = undefined;
      if (sawDone || draft.error) return;
      sawDone = data.trim() === "[DONE]";
      const chunk = sawDone ? undefined : parseJson(data);
      if (event === "error") failInStream(draft, classifyError({ body: chunk ?? data }));
      else if (chunk) take(chunk);
      else if (data.trimStart().startsWith("{") && !isClosing) {
        const body = `The server sent a chunk that is not JSON: ${data}`;
        failInStream(draft, classifyError({ body }));
      }
    },
  });

  await readText(response, draft, (text) => {
    onBytes();
    if (unstreamed !== undefined) unstreamed += text;
    parser.feed(text);
    return sawDone;
  });
  // The last event may lack its blank line; one that was cut in half is no error of its own.
  isClosing = true;
  parser.feed("\n\n");
  const whole = unstreamed && parseJson(unstreamed);
  if (whole) take(whole);
  if (whole && !draft.error) {
    noteQuirk(draft, "not-streamed", "The server sent its reply whole instead of as a stream.");
  }
  const events = reader.end(sawDone).map((chunk) => `data: ${stringifyJson(chunk)}\n\n`);
  return events.length > 0 ? new Response(events.join("")) : undefined;
}

/** Feeds the body until it ends, the draft fails or `feed` says that it has had enough. */
async function readText(
  response: Response,
  draft: Draft,
  feed: (text: string) => boolean,
): Promise<void> {
  const source = response.body?.getReader();
  if (!source) return;
  const decode = createDecoder("The server sent a reply that is not UTF-8 text.");
  let bytes = 0;
  for (let isOver = false; !isOver && !draft.error; ) {
    // A cut socket ends the stream like any other: what is missing by then tells the story.
    const next = await source.read().catch(() => undefined);
    if (!next || next.done) return;
    bytes += next.value.length;
    try {
      isOver = feed(decode(next.value));
    } catch (error) {
      if (!isInputError(error)) throw error;
      failInStream(draft, classifyError({ body: error.message }));
    }
    if (bytes > LIMITS.replyBytes) failAsEndless(draft, megabytes(LIMITS.replyBytes));
  }
  void release(source);
}

/** Lets a finished stream end by itself, which keeps its connection for the next request. */
async function release(source: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  const cancel = (): void => void source.cancel().catch(() => undefined);
  const timer = setTimeout(cancel, 100);
  const next = await source.read().catch(() => undefined);
  clearTimeout(timer);
  if (next && !next.done) cancel();
}
