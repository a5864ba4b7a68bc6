// What the instrumentation libraries call things. One span often mixes several conventions.

import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { parseIfJson } from "../transcripts/formats/content";
import type { Format } from "../transcripts/transcript";
import { firstOf, firstText, unflatten } from "./attributes";
import type { RawSpan, Span } from "./span";

/** The attribute in which each convention says what a span is. The first that a span has decides. */
const KINDS: [label: string, attribute: string, model?: RegExp, tool?: RegExp][] = [
  ["AI SDK", "ai.operationId", /\.do(Generate|Stream)$/, /^ai\.toolCall$/],
  ["OpenInference", "openinference.span.kind", /^llm$/i, /^tool$/i],
  [
    "OpenTelemetry",
    "gen_ai.operation.name",
    /^(chat([._]?completions?)?|generate_content|text_completion)$/,
    /^execute_tool$/,
  ],
  ["OpenLLMetry", "llm.request.type", /^(chat|completion)$/],
  ["OpenLLMetry", "traceloop.span.kind", /^llm$/, /^tool$/],
  ["LangSmith", "langsmith.span.kind", /^(llm|chat_model)$/i, /^tool$/i],
  ["Langfuse", "langfuse.observation.type", /^generation$/i, /^tool$/i],
  // Before the GenAI conventions had `gen_ai.operation.name`.
  ["OpenTelemetry", "gen_ai.tool.name", undefined, /./],
  ["OpenTelemetry", "gen_ai.request.model", /^(?!.*embed)/i],
];

const OTHER_OPERATIONS = /agent|workflow|step|task|embed|retriev|rerank|memory/;

/** Undefined for a span of no known convention. An agent, a chain or a retriever has no `kind`. */
export function kindOf(span: RawSpan): { kind?: Span["kind"]; format: Format } | undefined {
  for (const [label, attribute, model, tool] of KINDS) {
    const value = firstText(span.attributes, [attribute]);
    if (!value) continue;
    const kind = model?.test(value) ? "model" : tool?.test(value) ? "tool" : undefined;
    // Libraries make up operations of their own, such as "responses", so other attributes must tell.
    if (!kind && attribute === "gen_ai.operation.name" && !OTHER_OPERATIONS.test(value)) continue;
    return { kind, format: { label, provider: "compatible" } };
  }
  return undefined;
}

/** Attributes that hold whatever went into a span or came out of it. */
const INPUT = ["input.value", "langfuse.observation.input", "traceloop.entity.input"];
const OUTPUT = ["output.value", "langfuse.observation.output", "traceloop.entity.output"];

/** The attributes that may hold each fact, the most exact first. */
export const ATTRIBUTES = {
  model: [
    "gen_ai.request.model",
    "ai.model.id",
    "llm.model_name",
    "langfuse.observation.model.name",
    "gen_ai.response.model",
  ],
  finish: ["gen_ai.response.finish_reasons", "ai.response.finishReason", "llm.finish_reason"],
  toolName: ["gen_ai.tool.name", "ai.toolCall.name", "tool.name", "traceloop.entity.name"],
  callId: ["gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id"],
  arguments: [
    "gen_ai.tool.call.arguments",
    "ai.toolCall.args",
    "ai.toolCall.input",
    "tool_arguments",
    ...INPUT,
  ],
  result: [
    "gen_ai.tool.call.result",
    "ai.toolCall.result",
    "ai.toolCall.output",
    "tool_response",
    ...OUTPUT,
  ],
};

export const TOKEN_COUNTS = {
  inputTokens: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "ai.usage.inputTokens",
    "ai.usage.promptTokens",
    "llm.token_count.prompt",
  ],
  outputTokens: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "ai.usage.outputTokens",
    "ai.usage.completionTokens",
    "llm.token_count.completion",
  ],
  cachedTokens: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "ai.usage.cachedInputTokens",
    "llm.token_count.prompt_details.cache_read",
  ],
  cacheWriteTokens: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "ai.usage.inputTokenDetails.cacheWriteTokens",
    "llm.token_count.prompt_details.cache_write",
  ],
  reasoningTokens: [
    "gen_ai.usage.reasoning.output_tokens",
    "ai.usage.reasoningTokens",
    "llm.token_count.completion_details.reasoning",
  ],
};

/** A place where a span may have messages. `read` gives them in a form that the message readers take. */
export type MessageSource = {
  name: string;
  read: (span: RawSpan) => Json | undefined;
  /** It has an attribute for each field, so a limit on their number cuts it. */
  isFlattened?: boolean;
};

function attribute(name: string): MessageSource {
  return { name, read: ({ attributes }) => firstOf(attributes, [name]) };
}

function flattened(name: string, toMessage: (item: Json) => Json): MessageSource {
  const read = ({ attributes }: RawSpan): Json => unflatten(attributes, name).map(toMessage);
  return { name, read, isFlattened: true };
}

const BLOCK_KEYS = ["type", "text", "toolUse", "toolResult"];

/** A message whose content blocks or calls may have been written as JSON text. */
function withParsedFields(message: Json): Json {
  if (!isObject(message)) return message;
  const parsed = parseIfJson(message.content);
  const keys = message.role === "tool" ? ["toolResult"] : BLOCK_KEYS;
  const blocks = listAt(parsed);
  const isBlocks =
    blocks.length > 0 && blocks.every((block) => keys.some((key) => valueAt(block, key)));
  return {
    ...message,
    ...(isBlocks && { content: blocks, ...(message.role === "tool" && { role: "user" }) }),
    tool_calls: parseIfJson(message.tool_calls) ?? null,
  };
}

function openInferenceMessage(item: Json): Json {
  const field = (name: string): Json => valueAt(item, "message", name) ?? null;
  const parts = listAt(field("contents"))
    .map((part) => valueAt(part, "message_content") ?? part)
    // `tool_calls` has these too.
    .filter((part) => textAt(part, "type") !== "tool_use");
  const legacyCall = field("function_call_name") && {
    name: field("function_call_name"),
    arguments: field("function_call_arguments_json"),
  };
  return {
    role: field("tool_call_id") && !field("tool_calls") ? "tool" : field("role") || "assistant",
    content: field("content") ?? parts,
    name: field("name"),
    tool_call_id: field("tool_call_id"),
    tool_calls: listAt(field("tool_calls")).map((call) => valueAt(call, "tool_call") ?? call),
    function_call: legacyCall,
  };
}

function openLlmetryMessage(role: string): (item: Json) => Json {
  return (item) => withParsedFields(isObject(item) ? { role, ...item } : item);
}

/** The span's GenAI events. Logfire writes them as a list in one attribute. */
function eventsOf({ events = [], attributes }: RawSpan): JsonObject[] {
  const own = events.map(({ name, attributes: fields }): JsonObject => {
    const body = parseIfJson(firstOf(fields, ["gen_ai.event.content", "body"]));
    return { "event.name": name, ...(isObject(body) ? body : Object.fromEntries(fields)) };
  });
  return [...own, ...listAt(parseIfJson(attributes.get("events"))).filter(isObject)];
}

function messagesInEvents(span: RawSpan): Json {
  return eventsOf(span).flatMap((event) => {
    const role = textAt(event, "event.name").match(/^gen_ai\.(\w+)\.message$/)?.[1];
    const { content = null, tool_calls = null, id = null } = event;
    const tool_call_id = role === "tool" ? id : null;
    return role ? [withParsedFields({ role, content, tool_calls, tool_call_id })] : [];
  });
}

function replyInEvents(span: RawSpan): Json | undefined {
  const choice = eventsOf(span).find((event) => event["event.name"] === "gen_ai.choice");
  if (!choice) return undefined;
  const { message = choice.content ?? null, tool_calls = null, finish_reason = null } = choice;
  const parsed = parseIfJson(message);
  const fields = isObject(parsed) ? parsed : { content: message };
  return [withParsedFields({ role: "assistant", tool_calls, finish_reason, ...fields })];
}

/** The AI SDK's list of calls, as the parts of a message. */
export function aiSdkCalls(calls: Json[]): Json[] {
  return calls.map((call) => (isObject(call) ? { ...call, type: "tool-call" } : call));
}

function aiSdkReply({ attributes }: RawSpan): Json | undefined {
  const calls = parseIfJson(firstOf(attributes, ["ai.response.toolCalls"]));
  // JSON that was cut stays text, and is reported as such.
  if (typeof calls === "string") return calls;
  const content = [
    { type: "reasoning", text: firstText(attributes, ["ai.response.reasoning"]) },
    { type: "text", text: firstText(attributes, ["ai.response.text", "ai.response.object"]) },
  ].filter(({ text }) => text);
  const parts = [...content, ...aiSdkCalls(listAt(calls))];
  return parts.length > 0 ? [{ role: "assistant", content: parts }] : undefined;
}

export const REQUEST_SOURCES: MessageSource[] = [
  attribute("gen_ai.input.messages"),
  attribute("ai.prompt.messages"),
  flattened("llm.input_messages", openInferenceMessage),
  flattened("gen_ai.prompt", openLlmetryMessage("user")),
  { name: "gen_ai.*.message", read: messagesInEvents },
  ...["gen_ai.prompt", ...INPUT].map(attribute),
];

export const REPLY_SOURCES: MessageSource[] = [
  attribute("gen_ai.output.messages"),
  { name: "ai.response", read: aiSdkReply },
  flattened("llm.output_messages", openInferenceMessage),
  flattened("gen_ai.completion", openLlmetryMessage("assistant")),
  { name: "gen_ai.choice", read: replyInEvents },
  ...["gen_ai.completion", ...OUTPUT].map(attribute),
];

/** The tools that a request offered. A definition that is not valid JSON stays text. */
export function toolsOf({ attributes }: RawSpan): Json[] {
  const listed = parseIfJson(firstOf(attributes, ["gen_ai.tool.definitions", "ai.prompt.tools"]));
  const written = listed
    ? [listed].flat()
    : [
        ...unflatten(attributes, "llm.tools").map((item) => valueAt(item, "tool", "json_schema")),
        ...unflatten(attributes, "llm.request.functions").map((item) => ({
          name: textAt(item, "name"),
          description: textAt(item, "description"),
          parameters:
            parseIfJson(valueAt(item, "parameters") ?? valueAt(item, "input_schema")) ?? {},
        })),
      ];
  return written.flatMap((tool) => parseIfJson(tool) ?? []);
}
