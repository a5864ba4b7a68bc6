import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import type { Format } from "../transcript";

export const LANGCHAIN: Format = { label: "LangChain", provider: "compatible" };

/** A message's type, or its class name without "Message" and "Chunk". */
const KINDS = /^(human|ai|system|developer|user|assistant|tool|function|chat|generic|remove)$/;
/** Content blocks in which the provider's own form of a call is kept beside `tool_calls`. */
const CALL_BLOCKS = /^(tool_use|function_?call|(invalid_)?tool_call(_chunk)?|input_json_delta)$/i;

/** The kind of message and its fields, from each way that LangChain writes one. */
function unwrap(value: Json | undefined): [kind: Json | undefined, fields: Json | undefined] {
  // The shorthand ["human", "Hello"].
  if (Array.isArray(value) && value.length === 2) return [value[0], { content: value[1] ?? "" }];
  if (!isObject(value)) return [undefined, undefined];
  // `dumpd` in Python and `JSON.stringify` in JavaScript.
  if (value.lc) return [listAt(value, "id").at(-1), value.kwargs];
  // `messages_to_dict` and `mapChatMessagesToStoredMessages`.
  if (isObject(value.data)) return [value.type, value.data];
  // `model_dump`, a copy of a JavaScript message's fields, and LangGraph's API.
  return [value.type, "content" in value ? value : undefined];
}

function callsOf(fields: JsonObject, blocks: Json[]): Json[] {
  const places = [
    [...listAt(fields, "tool_calls"), ...listAt(fields, "invalid_tool_calls")],
    listAt(fields, "additional_kwargs", "tool_calls"),
    listAt(fields, "tool_call_chunks"),
    blocks.filter((block) => valueAt(block, "args") !== undefined),
  ];
  return places.find((calls) => calls.length > 0) ?? [];
}

/** A LangChain message as a Chat Completions message. Undefined for any other value. */
export function fromLangChain(value: Json | undefined): JsonObject | undefined {
  const [written, fields] = unwrap(value);
  if (typeof written !== "string" || !isObject(fields)) return undefined;
  const kind = written.replace(/Message(Chunk)?$/, "").toLowerCase();
  if (!KINDS.test(kind)) return undefined;
  // LangGraph's instruction to trim the history says nothing itself.
  if (kind === "remove") return { role: "system", content: [] };

  const content = fields.content ?? fields.content_blocks ?? fields.contentBlocks ?? "";
  const isCall = (block: Json): boolean =>
    CALL_BLOCKS.test(textAt(block, "type")) || isObject(valueAt(block, "functionCall"));
  const calls = callsOf(fields, listAt(content).filter(isCall));
  const extra = (key: string): Json => valueAt(fields, "additional_kwargs", key) ?? null;
  const metadata = (key: string): string => textAt(fields, "response_metadata", key);
  return {
    ...fields,
    role: textAt(fields, "role") || kind,
    content:
      calls.length > 0 && Array.isArray(content)
        ? content.filter((each) => !isCall(each))
        : content,
    tool_calls: calls,
    invalid_tool_calls: null,
    tool_call_chunks: null,
    function_call: calls.length > 0 ? null : extra("function_call"),
    reasoning_content: extra("reasoning_content"),
    finish_reason: metadata("finish_reason") || metadata("stop_reason") || metadata("stopReason"),
    model: metadata("model_name") || metadata("model"),
    usage: fields.usage_metadata ?? valueAt(fields, "response_metadata", "token_usage") ?? null,
  };
}
