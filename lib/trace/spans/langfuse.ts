import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { parseIfJson } from "../transcripts/formats/content";
import { periodBetween, type RawSpan, timeOf } from "./span";

const ROLES = /^(system|developer|user|human|assistant|ai|model|tool|function)$/i;

/** The API writes `traceId`, and exports to storage write `trace_id`. */
function field(observation: Json, name: string): Json | undefined {
  const snakeCase = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return valueAt(observation, name) ?? valueAt(observation, snakeCase);
}

const textField = (observation: Json, name: string): string =>
  textAt([field(observation, name)], 0);

function isObservation(value: Json): value is JsonObject {
  const hasType = /^[A-Z]+$/.test(textAt(value, "type"));
  return hasType && textField(value, "startTime") !== "" && textField(value, "id") !== "";
}

/** Langfuse's LangChain handler adds each tool's definition to the messages. */
function isDefinition(message: Json): boolean {
  const hasSchema =
    valueAt(message, "content", "function") ?? valueAt(message, "content", "input_schema");
  return (
    textAt(message, "role") === "tool" && !valueAt(message, "tool_call_id") && Boolean(hasSchema)
  );
}

/** That handler also puts a tool's name in place of the role, and calls under `additional_kwargs`. */
function asChatMessage(message: Json): Json {
  if (!isObject(message) || !message.additional_kwargs || !message.role) return message;
  const role = textAt(message, "role");
  const tool_calls = message.tool_calls ?? valueAt(message, "additional_kwargs", "tool_calls");
  return ROLES.test(role)
    ? { ...message, tool_calls: tool_calls ?? null }
    : { ...message, role: "tool", name: role };
}

function readObservation(observation: JsonObject, traceId: string): RawSpan {
  const text = (name: string): string => textField(observation, name);
  const metadata = parseIfJson(observation.metadata);
  const original = parseIfJson(valueAt(metadata, "attributes"));
  const input = parseIfJson(observation.input) ?? null;
  const messages = listAt(input);
  const definitions = messages.filter(isDefinition).map((each) => valueAt(each, "content") ?? null);
  const usage = parseIfJson(field(observation, "usageDetails")) ?? observation.usage;
  /** Langfuse counts cached and reasoning tokens apart, as `input_cache_read` and the like. */
  const tokens = (side: string): number | undefined =>
    Object.entries(isObject(usage) ? usage : {})
      .filter(([key]) => key === side || key.startsWith(`${side}_`))
      .reduce((sum, [, count]) => sum + (typeof count === "number" ? count : 0), 0) || undefined;
  const attributes = {
    "langfuse.observation.type": text("type"),
    "langfuse.observation.model.name": text("model") || text("providedModelName"),
    "langfuse.observation.input": Array.isArray(input)
      ? messages.filter((each) => !isDefinition(each)).map(asChatMessage)
      : input,
    "langfuse.observation.output": asChatMessage(parseIfJson(observation.output) ?? null),
    "gen_ai.tool.definitions": definitions.length > 0 ? definitions : valueAt(metadata, "tools"),
    "gen_ai.usage.input_tokens": tokens("input"),
    "gen_ai.usage.output_tokens": tokens("output"),
  };
  return {
    traceId: text("traceId") || traceId,
    id: text("id"),
    parentId: text("parentObservationId"),
    name: text("name"),
    attributes: new Map([
      ...Object.entries(isObject(original) ? original : {}),
      ...Object.entries(attributes).filter((entry): entry is [string, Json] => Boolean(entry[1])),
    ]),
    period: periodBetween(timeOf(text("startTime")), timeOf(text("endTime") || text("startTime"))),
    error: text("level") === "ERROR" ? text("statusMessage") || "error" : undefined,
  };
}

/** A trace with its observations, a page of Langfuse's API, or one observation. Undefined for any other value. */
export function langfuseSpans(value: Json): RawSpan[] | undefined {
  const trace = valueAt(value, "trace") ?? value;
  const lists = [value, trace].map((each) => listAt(each, "observations"));
  const observations = [...lists, listAt(value, "data"), [value]]
    .map((list) => list.filter(isObservation))
    .find((list) => list.length > 0);
  return observations?.map((each) => readObservation(each, textAt(trace, "id")));
}
