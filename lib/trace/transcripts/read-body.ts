import type { Json } from "@/lib/domain/json";
import { InputError } from "@/lib/utils/errors";
import { isObject, listAt, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { isFreeText, OPENAI_CHAT } from "./formats/openai-chat";
import { finishOf, isMessage, readMessages } from "./read-messages";
import type { Transcript } from "./transcript";

const MESSAGES = ["messages", "contents", "input", "prompt", "conversation", "history"];
const SYSTEM = ["system", "instructions", "systemInstruction", "system_instruction"];

/** Logs often hold a body as JSON text. */
function opened(value: Json | undefined): Json | undefined {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
}

/** Each layer that may hold a request's or a response's fields, the innermost first. */
function layersOf(record: Json, side: "request" | "response"): Json[] {
  const outer = opened(valueAt(record, side)) ?? record;
  const body = opened(valueAt(outer, "body")) ?? outer;
  return [body, valueAt(body, "config") ?? null, record];
}

function firstIn(layers: Json[], keys: string[]): Json | undefined {
  return layers.flatMap((layer) => keys.map((key) => valueAt(layer, key))).find(Boolean);
}

function askedIn(request: Json[]): Json[] {
  const fields = request.flatMap((layer) =>
    MESSAGES.map((key) => opened(valueAt(layer, key)) ?? null),
  );
  const list = fields.find((field) => Array.isArray(field) && field.some(isMessage));
  if (Array.isArray(list)) return list;
  const content = fields.find((field) => typeof field === "string");
  return content ? [{ role: "user", content }] : [];
}

function repliesIn(response: Json | undefined, record: Json): Json[] {
  const reply =
    valueAt(response, "choices", 0, "message") ?? valueAt(response, "candidates", 0, "content");
  if (reply) return [reply];
  if (isMessage(response)) return [response];
  const own = response === record ? [] : listAt(response, "messages");
  return [...listAt(response, "output"), ...own].filter(isMessage);
}

/** A list of messages, or a request's body with the response beside it where that was logged. */
export function readBody(given: Json): Transcript {
  const record = Array.isArray(given) ? { messages: given } : given;
  const request = layersOf(record, "request");
  const [response] = layersOf(record, "response");
  const messages = [...askedIn(request), ...repliesIn(response, record)];
  const { pieces, format = OPENAI_CHAT } = readMessages(messages);
  if (pieces.every(({ type }) => type === "system")) {
    throw new InputError(
      "There is no conversation here. Expected a list of messages, a request with `messages`, `input` or `contents`, or OpenTelemetry's `resourceSpans`.",
    );
  }

  const system = firstIn(request, SYSTEM);
  const content = isObject(system) ? (system.parts ?? system) : system;
  const finish = finishOf(
    textAt(response, "choices", 0, "finish_reason") ||
      textAt(response, "candidates", 0, "finishReason") ||
      textAt(response, "candidates", 0, "finish_reason") ||
      textAt(response, "incomplete_details", "reason"),
  );
  const model = firstIn([...request, response ?? null], ["model", "modelVersion"]);
  const tools = opened(firstIn(request, ["tools", "functions"]));
  return {
    format,
    model: typeof model === "string" ? model : undefined,
    tools: Array.isArray(tools) ? tools.filter((tool) => !isFreeText(tool)) : tools,
    pieces: [
      ...readMessages(content ? [{ role: "system", content }] : []).pieces,
      ...pieces,
      ...(finish ? [{ type: "step-facts", finish } as const] : []),
    ],
  };
}
