import { createAnthropic } from "@ai-sdk/anthropic";
import type { Json } from "@/lib/domain/json";
import type { Delta } from "@/lib/domain/model";
import { isObject, textAt, valueAt } from "@/lib/utils/json";
import { type BlockChange, mergeDeltas } from "./merge-deltas";
import type { Wire } from "./wire";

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
  readChunks: (draft) => mergeDeltas(draft, changeIn),
};

function changeIn(chunk: Json): BlockChange | undefined {
  const block = valueAt(chunk, "index");
  const holder = valueAt(chunk, "delta");
  const delta = DELTAS.get(textAt(holder, "type"));
  if (delta && isObject(holder)) return { block, holder, ...delta };
  const opensCall = textAt(chunk, "content_block", "type") === "tool_use";
  return opensCall ? { block, opensCall: textAt(chunk, "content_block", "name") } : undefined;
}
