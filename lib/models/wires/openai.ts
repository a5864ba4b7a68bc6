import { createOpenAI } from "@ai-sdk/openai";
import type { Json } from "@/lib/domain/json";
import type { Delta } from "@/lib/domain/model";
import { isObject } from "@/lib/domain/values";
import { chatWire } from "../chat/chat-wire";
import { textAt, valueAt } from "../loose-json";
import { type BlockChange, mergeDeltas } from "./merge-deltas";
import type { Wire } from "./wire";

const DELTAS = new Map<string, Delta["part"]>([
  ["response.output_text.delta", "text"],
  ["response.reasoning_summary_text.delta", "reasoning"],
  ["response.function_call_arguments.delta", "arguments"],
]);

export const openaiChatWire: Wire = {
  ...chatWire,
  languageModel: (id, transport) => createOpenAI(transport).chat(id),
};

export const responsesWire: Wire = {
  format: "responses",
  callId: /^.{1,64}$/,
  languageModel: (id, transport) => createOpenAI(transport).responses(id),
  options: ({ settings, remedies }) => ({
    openai: {
      // Nothing is kept at OpenAI, so reasoning travels with the conversation, encrypted.
      store: false,
      reasoningSummary: remedies.has("reasoning-hidden") ? undefined : "auto",
      parallelToolCalls: settings.parallelToolCalls,
    },
  }),
  completeBody(body, { tools }) {
    if (!body.tools) return;
    // Left out, `strict` turns itself on here and fills optional fields with "" and 0.
    body.tools = tools.list.map(({ name, description, schema, strict }) => ({
      type: "function",
      name,
      description,
      parameters: schema,
      strict,
    }));
  },
  readChunks: (draft) => mergeDeltas(draft, changeIn),
};

function changeIn(chunk: Json): BlockChange | undefined {
  const type = textAt(chunk, "type");
  const block = valueAt(chunk, "output_index");
  const part = DELTAS.get(type);
  if (part && isObject(chunk)) return { block, part, holder: chunk, field: "delta" };
  const opensCall =
    type === "response.output_item.added" && textAt(chunk, "item", "type") === "function_call";
  return opensCall ? { block, opensCall: textAt(chunk, "item", "name") } : undefined;
}
