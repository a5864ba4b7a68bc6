import { createOpenAI } from "@ai-sdk/openai";
import type { Json } from "@/lib/domain/json";
import type { Delta } from "@/lib/domain/model";
import { isObject, stringifyJson, textAt, valueAt } from "@/lib/utils/json";
import { chatWire } from "../chat/chat-wire";
import { type Draft, noteQuirk } from "../remote/draft";
import { type BlockChange, mergeDeltas } from "./merge-deltas";
import type { ChunkReader, Wire } from "./wire";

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
  readChunks,
};

/** Servers that imitate this API leave out fields that the SDK insists on; they are filled in. */
function readChunks(draft: Draft): ChunkReader {
  const merged = mergeDeltas(draft, changeIn);
  const indexes = new Map<string, number>();

  function take(chunk: Json): void {
    if (!isObject(chunk) || chunk.type === "response.created") return;
    const { item } = chunk;
    if (isObject(item)) item.id ??= textAt(item, "call_id");
    if (isObject(item) && isObject(item.arguments)) item.arguments = stringifyJson(item.arguments);
    const id = textAt(chunk, "item", "id") || textAt(chunk, "item_id");
    if (id && chunk.output_index === undefined) {
      chunk.output_index = indexes.get(id) ?? indexes.size;
      indexes.set(id, chunk.output_index);
      noteQuirk(draft, "missing-index", "Output came without an index; it was matched by id.");
    }
    merged.take(chunk);
  }

  return { take, end: merged.end };
}

function changeIn(chunk: Json): BlockChange | undefined {
  const type = textAt(chunk, "type");
  const block = valueAt(chunk, "output_index");
  const part = DELTAS.get(type);
  if (part && isObject(chunk)) return { block, part, holder: chunk, field: "delta" };
  const opensCall =
    type === "response.output_item.added" && textAt(chunk, "item", "type") === "function_call";
  return opensCall ? { block, opensCall: textAt(chunk, "item", "name") } : undefined;
}
