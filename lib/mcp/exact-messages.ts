import { createParser } from "eventsource-parser";
import { isObject, needsExactParser, parseJson, stringifyJson, valueAt } from "@/lib/utils/json";

// The MCP client reads and writes with `JSON.parse` and `JSON.stringify`. An `ExactNumber` passes
// through both as a plain object, so messages are translated on their way to and from the client.

export function fromClient(message: string): string {
  return message.includes("$exactNumber") ? stringifyJson(JSON.parse(message)) : message;
}

export function forClient(text: string): string {
  const message = needsExactParser(text) ? parseJson(text) : undefined;
  const result = valueAt(message, "result");
  if (!isObject(result)) return text;
  // The client refuses content whose priority or size is not a JavaScript number.
  if (result.content) result.content = JSON.parse(stringifyJson(result.content));
  return JSON.stringify(message);
}

function eventsForClient(): TransformStream<string, string> {
  let write: (text: string) => void;
  const parser = createParser({
    onRetry: (ms) => write(`retry: ${ms}\n`),
    onEvent({ id, event, data }) {
      if (id !== undefined) write(`id: ${id}\n`);
      if (event !== undefined) write(`event: ${event}\n`);
      write(`data: ${forClient(data).replaceAll("\n", "\ndata: ")}\n\n`);
    },
  });
  return new TransformStream({
    start(controller) {
      write = (text) => controller.enqueue(text);
    },
    transform: (text) => parser.feed(text),
  });
}

export async function responseForClient(response: Response): Promise<Response> {
  const type = response.headers.get("content-type") ?? "";
  if (response.status !== 200 || !response.body) return response;
  if (/application\/json/i.test(type))
    return new Response(forClient(await response.text()), response);
  if (!/text\/event-stream/i.test(type)) return response;
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(eventsForClient());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}
