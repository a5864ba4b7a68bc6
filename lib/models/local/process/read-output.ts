import { randomUUID } from "node:crypto";
import type { JsonObject } from "@/lib/domain/json";
import { asText, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { CALL_END, CALL_START } from "./write-prompt";

type Part = "content" | "reasoning_content" | "call";
type Call = { name: string; arguments: string };

/** The tags that end each part of a reply, and the part that follows. */
const NEXT: Record<Part, [tag: string, part: Part][]> = {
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

/** Turns a model's text, however it is cut into pieces, into the deltas of Chat Completions. */
export async function* readOutput(pieces: AsyncIterable<string>): AsyncIterable<JsonObject> {
  let part: Part = "content";
  let held = "";
  let index = 0;

  function* give(text: string): Iterable<JsonObject> {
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
    held += piece;
    for (let next = firstTag(held, part); next; next = firstTag(held, part)) {
      yield* give(held.slice(0, next.at).trimEnd());
      held = held.slice(next.end);
      part = next.part;
    }
    if (part === "call") continue;
    // What may be the start of a tag waits, and so does the space before it.
    const safe = held.replace(/<[/\w]{0,10}$/, "").trimEnd();
    yield* give(safe);
    held = held.slice(safe.length);
  }
  yield* give(held);
}

function firstTag(text: string, part: Part): { at: number; end: number; part: Part } | undefined {
  return NEXT[part]
    .map(([tag, part]) => ({ at: text.indexOf(tag), end: text.indexOf(tag) + tag.length, part }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0];
}

/** Broken arguments are passed on as they are, for the loop to judge. Undefined if there is no name. */
function callsIn(text: string): Call[] | undefined {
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
