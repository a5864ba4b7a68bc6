import type { Json } from "@/lib/domain/json";
import { InputError } from "@/lib/utils/errors";
import { isContainer, isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { errorIn } from "./error-in-result";
import { parseIfJson } from "./formats/content";
import { isFreeText, OPENAI_CHAT } from "./formats/openai-chat";
import { finishOf, isMessage, readMessages } from "./read-messages";
import { unread } from "./read-plain-part";
import { readUsage } from "./read-usage";
import type { StepFacts, Transcript, TranscriptPiece } from "./transcript";

const MESSAGES = ["messages", "contents", "input", "prompt", "conversation", "history"];
const SYSTEM = ["system", "instructions", "systemInstruction", "system_instruction"];
/** Where frameworks list an agent's work beside its messages, in shapes of their own. */
const WORK_FIELD =
  /^((intermediate_?)?steps|(tool|function)_?(calls|results)|new_?items|events|turns)$/i;
const EVENT_STREAM = /^\s*(data|event):/;

/** Where a log keeps each body. Bedrock's invocation logs use the second place. */
const BODIES = {
  request: [["request"], ["input", "inputBodyJson"]],
  response: [["response"], ["output", "outputBodyJson"]],
};
/** Objects in a request that hold more of its fields: Gemini's, Bedrock's, and LangGraph's state. */
const INNER = ["config", "toolConfig", "values", "channel_values"];

function bodyOf(record: Json, side: keyof typeof BODIES): Json {
  const outer = BODIES[side].map((path) => parseIfJson(valueAt(record, ...path))).find(Boolean);
  return parseIfJson(valueAt(outer ?? record, "body")) || (outer ?? record);
}

function firstIn(layers: Json[], keys: string[]): Json | undefined {
  return layers.flatMap((layer) => keys.map((key) => valueAt(layer, key))).find(Boolean);
}

function askedIn(request: Json[]): Json[] {
  const fields = request.flatMap((layer) =>
    MESSAGES.map((key) => parseIfJson(valueAt(layer, key)) ?? null),
  );
  // LangChain's callbacks wrap the messages in a batch of one.
  const lists = fields.map((field) =>
    Array.isArray(field) && field.length === 1 && !isMessage(field[0]) ? field[0] : field,
  );
  const list = lists.find((field) => Array.isArray(field) && field.some(isMessage));
  if (Array.isArray(list)) return list;
  const content = fields.find((field) => typeof field === "string");
  return content ? [{ role: "user", content }] : [];
}

function repliesIn(response: Json, record: Json): Json[] {
  const reply =
    valueAt(response, "choices", 0, "message") ??
    valueAt(response, "candidates", 0, "content") ??
    valueAt(response, "output", "message") ??
    valueAt(response, "generations", 0, 0, "message") ??
    [valueAt(response, "message"), response].find(isMessage);
  if (reply) return [reply];
  if (response === record) return listAt(response, "output").filter(isMessage);
  if (typeof response === "string" && !EVENT_STREAM.test(response))
    return [{ role: "assistant", content: response }];
  return [...listAt(response, "output"), ...listAt(response, "messages"), ...listAt(response)];
}

/** What the response says about its reply, apart from the content. */
function factsOf(response: Json, record: Json): StepFacts {
  const finish = finishOf(
    textAt(response, "choices", 0, "finish_reason") ||
      textAt(response, "candidates", 0, "finishReason") ||
      textAt(response, "candidates", 0, "finish_reason") ||
      textAt(response, "incomplete_details", "reason") ||
      textAt(response, "stopReason"),
  );
  const usage = readUsage(
    firstIn([response, record], ["usage", "usageMetadata", "usage_metadata"]),
  );
  const failure = firstIn([response, record], ["error"]);
  const error = failure && errorIn({ error: failure }).message;
  return { ...(finish && { finish }), ...(usage && { usage }), ...(error && { error }) };
}

function readResponse(record: Json): ReturnType<typeof readMessages> {
  const response = bodyOf(record, "response");
  const replies = repliesIn(response, record);
  const isReadable = replies.every((reply) => isMessage(reply) || textAt(reply, "type"));
  const read = readMessages(isReadable ? replies : []);
  const facts = factsOf(response, record);
  const isLogged = response !== record && response !== bodyOf(record, "request");
  if (isLogged && read.pieces.length === 0 && !facts.error && !facts.finish)
    read.pieces.push(unread("the field", "response"));
  else if (Object.keys(facts).length > 0) read.pieces.push({ type: "step-facts", ...facts });
  const model = firstIn([response], ["model", "modelVersion"]);
  return typeof model === "string" ? { ...read, model } : read;
}

/** Lists in a record that seem to hold a part of the conversation, and that are not read. */
function unreadLists(record: Json): TranscriptPiece[] {
  if (!isObject(record)) return [];
  return Object.keys(record)
    .filter((key) => listAt(record, key).some(isContainer))
    .filter(
      (key) =>
        WORK_FIELD.test(key) ||
        (MESSAGES.includes(key) && askedIn([{ [key]: record[key] ?? null }]).length === 0),
    )
    .map((key) => unread("the field", key));
}

function isFunctionTool(tool: Json): boolean {
  return !isFreeText(tool) && !valueAt(tool, "cachePoint") && !valueAt(tool, "systemTool");
}

/** A list of messages, or a request's body with the response beside it where that was logged. */
export function readBody(given: Json): Transcript {
  const record = Array.isArray(given) ? { messages: given } : given;
  const body = bodyOf(record, "request");
  const request = [body, ...INNER.map((key) => valueAt(body, key) ?? null), record];
  const asked = readMessages(askedIn(request));
  const replied = readResponse(record);
  const pieces = [...asked.pieces, ...replied.pieces];
  if (pieces.every(({ type }) => type === "system" || type === "step-facts")) {
    throw new InputError(
      "There is no conversation here. Expected a list of messages, a request with `messages`, `input` or `contents`, a log of Claude Code or Codex, or OpenTelemetry's `resourceSpans`.",
    );
  }

  pieces.push(...unreadLists(record));

  const system = firstIn(request, SYSTEM);
  const content = isObject(system) ? (system.parts ?? system) : system;
  const model = firstIn(request, ["model", "modelId"]) ?? replied.model ?? asked.model;
  const tools = parseIfJson(firstIn(request, ["tools", "functions"]));
  const systemPieces = readMessages(content ? [{ role: "system", content }] : []).pieces;
  const replyStart = systemPieces.length + asked.pieces.length;
  return {
    format: asked.format ?? replied.format ?? OPENAI_CHAT,
    model: typeof model === "string" ? model : undefined,
    tools: Array.isArray(tools) ? tools.filter(isFunctionTool) : tools,
    pieces: [...systemPieces, ...pieces],
    request: Array.isArray(given)
      ? undefined
      : { body, replyStart, responseId: textAt(bodyOf(record, "response"), "id") },
  };
}
