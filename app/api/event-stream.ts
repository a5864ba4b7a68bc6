import type { RunEvent } from "@/lib/domain/event";
import { stringifyJson } from "@/lib/utils/json";
import { seqOf } from "./respond";

/** Keeps proxies from closing a stream that is quiet while a run waits. */
const KEEP_ALIVE_MS = 15_000;

type Follow = (
  afterSeq: number,
  signal: AbortSignal,
) => Promise<AsyncIterable<RunEvent[]> | undefined>;

/** Server-sent events: each message is a list of events, and its id is the last one's `seq`. */
export async function eventStream(request: Request, follow: Follow): Promise<Response | undefined> {
  const after =
    request.headers.get("last-event-id") ?? new URL(request.url).searchParams.get("after") ?? "-1";
  return serverSentEvents(
    (signal) => follow(seqOf(after), signal),
    (events) => events.at(-1)?.seq,
  );
}

/** Sends each message as JSON. The signal aborts when the client leaves. */
export async function serverSentEvents<Message>(
  open: (signal: AbortSignal) => Promise<AsyncIterable<Message> | undefined>,
  idOf?: (message: Message) => number | undefined,
): Promise<Response | undefined> {
  const left = new AbortController();
  const batches = (await open(left.signal))?.[Symbol.asyncIterator]();
  if (!batches) return undefined;

  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(encoder.encode("retry: 1000\n\n")),
    async pull(controller) {
      const send = (text: string): void => {
        if (!left.signal.aborted) controller.enqueue(encoder.encode(text));
      };
      const keepAlive = setInterval(send, KEEP_ALIVE_MS, ":\n\n");
      const next = await batches.next().finally(() => clearInterval(keepAlive));
      if (!next.done)
        send(`id: ${idOf?.(next.value) ?? ""}\ndata: ${stringifyJson(next.value)}\n\n`);
      else if (!left.signal.aborted) controller.close();
    },
    async cancel() {
      left.abort();
      await batches.return?.();
    },
  });
  return new Response(body, {
    headers: {
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
