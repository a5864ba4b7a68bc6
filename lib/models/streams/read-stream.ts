import { createParser } from "eventsource-parser";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { createDecoder } from "@/lib/utils/decode-text";
import { isInputError } from "@/lib/utils/errors";
import { isObject, parseJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import { classifyError, errorIn } from "../classify-error";
import type { ApiFormat } from "../providers";
import { createAnthropicReader } from "./anthropic";
import { createChatReader } from "./chat";
import { createConverseReader } from "./converse";
import { createGeminiReader } from "./gemini";
import type { ChunkReader, PartialReply } from "./partial-reply";
import { createResponsesReader } from "./responses";

const READERS: Record<ApiFormat, (reply: PartialReply) => ChunkReader> = {
  chat: createChatReader,
  responses: createResponsesReader,
  anthropic: createAnthropicReader,
  gemini: createGeminiReader,
  converse: createConverseReader,
};

export type BodyReader = {
  /** Returns whether the reply is over, so that no more bytes are needed. */
  feed: (bytes: Uint8Array) => boolean;
  end: () => void;
};

/** Reads the bytes of a provider's response into `reply`, whether or not it is streamed. */
export function createBodyReader(
  format: ApiFormat,
  reply: PartialReply,
  onChunk?: () => void,
): BodyReader {
  const reader = READERS[format](reply);
  const decode = createDecoder("The server sent a reply that is not UTF-8 text.");
  let byteCount = 0;
  let sawDone = false;
  let isClosing = false;
  /** The body so far. It is kept only until an event shows that the body is a stream. */
  let unstreamed: string | undefined = "";

  function readChunk(chunk: Json): void {
    if (errorIn(chunk)) reply.failInStream(classifyError({ body: chunk }));
    else if (isObject(chunk)) reader.read(chunk);
  }

  const parser = createParser({
    onEvent({ event, data }) {
      unstreamed = undefined;
      if (sawDone || reply.error) return;
      if (event !== "ping" && event !== "keepalive") onChunk?.();
      sawDone = data.trim() === "[DONE]";
      const chunk = sawDone ? undefined : parseJson(data);
      if (event === "error") reply.failInStream(classifyError({ body: chunk ?? data }));
      else if (chunk) readChunk(chunk);
      else if (data.trimStart().startsWith("{") && !isClosing) {
        const body = `The server sent a chunk that is not JSON: ${data}`;
        reply.failInStream(classifyError({ body }));
      }
    },
  });

  return {
    feed(bytes) {
      byteCount += bytes.length;
      try {
        const text = decode(bytes);
        if (unstreamed !== undefined) unstreamed += text;
        parser.feed(text);
      } catch (error) {
        if (!isInputError(error)) throw error;
        reply.failInStream(classifyError({ body: error.message }));
      }
      if (byteCount > LIMITS.replyBytes) reply.failAsTooLong(megabytes(LIMITS.replyBytes));
      return sawDone || reply.error !== undefined;
    },

    end() {
      // The last event may lack its blank line. If it is incomplete, that is reported as an interruption.
      isClosing = true;
      parser.feed("\n\n");
      const whole = unstreamed && parseJson(unstreamed);
      // Without `alt=sse`, Gemini sends its chunks as one JSON list.
      if (whole) for (const chunk of [whole].flat()) readChunk(chunk);
      if (whole && !reply.error) {
        reply.noteQuirk("not-streamed", "The server sent its reply whole instead of as a stream.");
      }
      reader.end?.(sawDone);
    },
  };
}

/** Reads a provider's response into `reply` as it arrives. */
export async function readStream(
  response: Response,
  format: ApiFormat,
  reply: PartialReply,
  { onBytes, onChunk }: { onBytes: () => void; onChunk: () => void },
): Promise<void> {
  const reader = createBodyReader(format, reply, onChunk);
  const source = response.body?.getReader();
  while (source) {
    // A broken connection just ends the stream. The missing finish reason then marks it as interrupted.
    const next = await source.read().catch(() => undefined);
    if (!next || next.done) break;
    onBytes();
    if (!reader.feed(next.value)) continue;
    void release(source);
    break;
  }
  reader.end();
}

/** Waits briefly for the server to end the stream, so that the connection can be reused. */
async function release(source: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  const cancel = (): void => void source.cancel().catch(() => undefined);
  const timer = setTimeout(cancel, 100);
  const next = await source.read().catch(() => undefined);
  clearTimeout(timer);
  if (next && !next.done) cancel();
}
