// Replies that are sent while they are still being made: downloads, and server-sent events.
import { Readable } from "node:stream";
import { z } from "zod";
import { stringifyJson } from "@/lib/utils/json";
import { ByteStream } from "./operation";

/** Keeps proxies from closing a stream that is quiet while a run waits. */
const KEEP_ALIVE_MS = 15_000;

/** The output of an operation whose route has `outputStructure: "detailed"`. */
export const Streamed = z.object({
  headers: z.object({ "content-type": z.string() }).catchall(z.string()),
  body: ByteStream,
});
export type Streamed = z.infer<typeof Streamed>;

/** A download that is made no faster than it is read. */
export function download(file: {
  name: string;
  type: string;
  pieces: AsyncIterable<string>;
}): Streamed {
  const body = Readable.toWeb(Readable.from(file.pieces, { objectMode: false }));
  return {
    headers: {
      "content-type": file.type,
      "content-disposition": `attachment; filename="${file.name}"`,
    },
    body: body as ReadableStream<Uint8Array>,
  };
}

/** Sends each message as JSON. The signal aborts when the client leaves. */
export async function serverSentEvents<Message>(
  open: (signal: AbortSignal) => Promise<AsyncIterable<Message>> | AsyncIterable<Message>,
  idOf?: (message: Message) => number | undefined,
): Promise<Streamed> {
  const left = new AbortController();
  const messages = (await open(left.signal))[Symbol.asyncIterator]();
  const encoder = new TextEncoder();

  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(encoder.encode("retry: 1000\n\n")),
    async pull(controller) {
      const send = (text: string): void => {
        if (!left.signal.aborted) controller.enqueue(encoder.encode(text));
      };
      const keepAlive = setInterval(send, KEEP_ALIVE_MS, ":\n\n");
      const next = await messages.next().finally(() => clearInterval(keepAlive));
      if (!next.done)
        send(`id: ${idOf?.(next.value) ?? ""}\ndata: ${stringifyJson(next.value)}\n\n`);
      else if (!left.signal.aborted) controller.close();
    },
    async cancel() {
      left.abort();
      await messages.return?.();
    },
  });
  const headers = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
  return { headers, body };
}
