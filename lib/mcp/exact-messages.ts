import { createParser } from "eventsource-parser";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { createDecoder } from "@/lib/utils/decode-text";
import { isInputError } from "@/lib/utils/errors";
import {
  conflictingKey,
  isObject,
  listAt,
  needsExactParser,
  parseJson,
  stringifyJson,
  valueAt,
} from "@/lib/utils/json";

// The MCP client reads and writes with `JSON.parse` and `JSON.stringify`. An `ExactNumber` passes
// through both as a plain object, so messages are translated on their way to and from the client.

const NOT_UTF8 = "The MCP server sent a message that is not UTF-8 text, which MCP requires.";
const PARSE_ERROR = -32700;

export function messageText(bytes: Uint8Array): string {
  const decode = createDecoder(NOT_UTF8);
  return decode(bytes) + decode();
}

export function fromClient(message: string): string {
  return message.includes("$exactNumber") ? stringifyJson(JSON.parse(message)) : message;
}

export function forClient(text: string): string {
  const message = parseJson(text) ?? null;
  const result = valueAt(message, "result");
  if (!isObject(result)) return text;
  if (result.structuredContent && conflictingKey(text, message) !== undefined) {
    // Parsing would drop one value of a repeated key, so the data is passed on as text.
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, ["result", "structuredContent"]);
    const written = node ? text.slice(node.offset, node.offset + node.length) : text;
    const others = listAt(result, "content").filter((part) => valueAt(part, "text") !== written);
    result.content = [...others, { type: "text", text: written }];
    delete result.structuredContent;
  } else if (!needsExactParser(text)) return text;
  // The client refuses content whose priority or size is not a JavaScript number.
  if (result.content) result.content = JSON.parse(stringifyJson(result.content));
  return JSON.stringify(message);
}

function eventsForClient(request: unknown): TransformStream<Uint8Array, string> {
  const decode = createDecoder(NOT_UTF8);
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
    transform(bytes, controller) {
      try {
        parser.feed(decode(bytes));
      } catch (error) {
        if (!isInputError(error)) throw error;
        // The client keeps waiting after a stream breaks, so we answer the request with an error.
        const id = valueAt(parseJson(String(request)), "id");
        const answer = { jsonrpc: "2.0", id, error: { code: PARSE_ERROR, message: NOT_UTF8 } };
        write(`data: ${JSON.stringify(answer)}\n\n`);
        controller.terminate();
      }
    },
  });
}

export async function responseForClient(response: Response, request: unknown): Promise<Response> {
  const type = response.headers.get("content-type") ?? "";
  if (response.status !== 200 || !response.body) return response;
  if (/application\/json/i.test(type))
    return new Response(
      forClient(messageText(new Uint8Array(await response.arrayBuffer()))),
      response,
    );
  if (!/text\/event-stream/i.test(type)) return response;
  const events = response.body.pipeThrough(eventsForClient(request));
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}
