import { createAnthropic } from "@ai-sdk/anthropic";
import type { Json } from "@/lib/domain/json";
import type { Delta } from "@/lib/domain/model";
import { isObject, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import type { Draft } from "../remote/draft";
import { type BlockChange, mergeDeltas } from "./merge-deltas";
import type { ChunkReader, Wire } from "./wire";

const DELTAS = new Map<string, { part: Delta["part"]; field: string }>([
  ["text_delta", { part: "text", field: "text" }],
  ["thinking_delta", { part: "reasoning", field: "thinking" }],
  ["input_json_delta", { part: "arguments", field: "partial_json" }],
]);

export const anthropicWire: Wire = {
  format: "anthropic",
  callId: /^[\w-]+$/,
  languageModel: (id, transport) => createAnthropic(transport)(id),
  options: ({ settings, remedies }) => ({
    anthropic: {
      disableParallelToolUse: settings.parallelToolCalls === false || undefined,
      thinking: remedies.has("thinking-prefix-changed")
        ? { blockBinding: { prefixMismatchBehavior: "drop_block" } }
        : undefined,
    },
  }),
  completeBody(body, { tools }) {
    if (body.tools) body.tools = tools.list.map(({ definition }) => definition);
  },
  readChunks,
};

/** Some servers send a call's input whole, as an object. It becomes a delta, since the SDK would round its numbers. */
function readChunks(draft: Draft): ChunkReader {
  const merged = mergeDeltas(draft, changeIn);

  function take(chunk: Json): void {
    const block = valueAt(chunk, "content_block");
    const input = valueAt(block, "input");
    const isWhole = isObject(block) && isObject(input) && Object.keys(input).length > 0;
    if (isWhole) block.input = {};
    merged.take(chunk);
    if (!isWhole) return;
    const delta = { type: "input_json_delta", partial_json: stringifyJson(input) };
    merged.take({ type: "content_block_delta", index: valueAt(chunk, "index") ?? 0, delta });
  }

  return { take, end: merged.end };
}

function changeIn(chunk: Json): BlockChange | undefined {
  const block = valueAt(chunk, "index");
  const holder = valueAt(chunk, "delta");
  const delta = DELTAS.get(textAt(holder, "type"));
  if (delta && isObject(holder)) return { block, holder, ...delta };
  const opensCall = textAt(chunk, "content_block", "type") === "tool_use";
  return opensCall ? { block, opensCall: textAt(chunk, "content_block", "name") } : undefined;
}
