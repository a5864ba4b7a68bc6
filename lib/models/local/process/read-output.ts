import { randomUUID } from "node:crypto";
import type { JsonObject } from "@/lib/domain/json";
import { asText, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { CALL_END, CALL_START } from "./write-prompt";

type ReplyField = "content" | "reasoning_content" | "call";
type FoundTag = { at: number; end: number; part: ReplyField };
type ParsedCall = { name: string; arguments: string };

/** The tags that end each part of a reply, and the part that follows. */
const NEXT: Record<ReplyField, [tag: string, part: ReplyField][]> = {
  content: [
    [CALL_START, "call"],
    ["<think>", "reasoning_content"],
  ],
  reasoning_content: [["</think>", "content"]],
  call: [
    [CALL_END, "content"],
    [CALL_START, "call"],
  ],
};

/** Turns a model's streamed text into Chat Completions deltas, wherever the stream is split. */
export async function* readOutput(pieces: AsyncIterable<string>): AsyncIterable<JsonObject> {
  let part: ReplyField = "content";
  let buffer = "";
  let index = 0;

  function* emit(text: string): Iterable<JsonObject> {
    if (!text.trim()) return;
    if (part !== "call") return yield { [part]: text };
    const calls = callsIn(text.trim());
    if (!calls) return yield { content: CALL_START + text };
    for (const call of calls) {
      const id = `call_${randomUUID().slice(0, 8)}`;
      yield { tool_calls: [{ index: index++, id, type: "function", function: call }] };
    }
  }

  for await (const piece of pieces) {
    buffer += piece;
    for (let next = firstTag(buffer, part); next; next = firstTag(buffer, part)) {
      yield* emit(buffer.slice(0, next.at).trimEnd());
      buffer = buffer.slice(next.end);
      part = next.part;
    }
    if (part === "call") continue;
    // Text that may be the start of a tag stays in the buffer, with the whitespace before it.
    const safe = buffer.replace(/<[/\w]{0,10}$/, "").trimEnd();
    yield* emit(safe);
    buffer = buffer.slice(safe.length);
  }
  yield* emit(buffer);
}

function firstTag(text: string, part: ReplyField): FoundTag | undefined {
  return NEXT[part]
    .map(([tag, part]) => ({ at: text.indexOf(tag), end: text.indexOf(tag) + tag.length, part }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0];
}

/** Invalid arguments are passed on unchanged, for the agent loop to check. Undefined if a call has no name. */
function callsIn(text: string): ParsedCall[] | undefined {
  const parsed = parseJson(text);
  if (parsed === undefined) {
    const name = text.match(/"name"\s*:\s*"([^"]+)"/)?.[1];
    const written = text.match(/"arguments"\s*:\s*(\S.*)/s)?.[1];
    return name ? [{ name, arguments: written ?? text }] : undefined;
  }
  const calls = (Array.isArray(parsed) ? parsed : [parsed]).map((call) => ({
    name: textAt(call, "name"),
    arguments: asText(valueAt(call, "arguments") ?? valueAt(call, "parameters") ?? {}),
  }));
  return calls.every(({ name }) => name) ? calls : undefined;
}
