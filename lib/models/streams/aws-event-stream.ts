import { Readable } from "node:stream";
import { EventStreamCodec, getChunkedStream } from "@smithy/core/event-streams";
import { parseJson, stringifyJson, textAt } from "@/lib/utils/json";

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Each event becomes `{TYPE: PAYLOAD}`, as AWS's own SDKs give it, and each exception an `error`. */
async function* eventsOf(body: AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
  for await (const frame of getChunkedStream(body)) {
    const { headers, body: bytes } = codec.decode(frame);
    const header = (name: string): string => textAt(headers, `:${name}`, "value");
    const payload = parseJson(Buffer.from(bytes).toString()) ?? {};
    const error = {
      code: header("exception-type") || header("error-code"),
      message: textAt(payload, "message") || header("error-message"),
    };
    const chunk = error.code ? { error } : { [header("event-type")]: payload };
    yield Buffer.from(`data: ${stringifyJson(chunk)}\n\n`);
  }
}

/** Turns AWS's binary event stream into server-sent events. Any other response is left as it is. */
export function toServerSentEvents(response: Response): Response {
  const { body, headers } = response;
  if (!body || !headers.get("content-type")?.includes("amazon.eventstream")) return response;
  const events = Readable.from(eventsOf(body as unknown as AsyncIterable<Uint8Array>));
  return new Response(Readable.toWeb(events) as ReadableStream);
}
