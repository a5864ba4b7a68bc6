import type { Json } from "@/lib/domain/json";
import {
  asText,
  fromText,
  isObject,
  listAt,
  roundedNumber,
  textAt,
  valueAt,
} from "@/lib/utils/json";
import type { Period } from "./transcript";

export type OtlpSpan = {
  traceId: string;
  /** By name, without `gen_ai.`. */
  attributes: Map<string, Json>;
  period?: Period;
  /** Set if the span failed. */
  error?: string;
};

function entriesOf(pairs: Json[]): [string, Json][] {
  return pairs.map((pair) => [textAt(pair, "key"), decode(valueAt(pair, "value"))]);
}

function decode(value: Json | undefined): Json {
  if (!isObject(value)) return value ?? null;
  if (value.arrayValue) return listAt(value, "arrayValue", "values").map(decode);
  if (value.kvlistValue)
    return Object.fromEntries(entriesOf(listAt(value, "kvlistValue", "values")));
  if (value.intValue !== undefined) return fromText(asText(value.intValue));
  return value.stringValue ?? value.boolValue ?? value.doubleValue ?? null;
}

function readSpan(span: Json): OtlpSpan {
  const entries = entriesOf(listAt(span, "attributes"));
  const attributes = new Map(entries.map(([key, value]) => [key.replace(/^gen_ai\./, ""), value]));
  const [from = 0, to = 0] = ["startTimeUnixNano", "endTimeUnixNano"].map(
    (key) => roundedNumber(valueAt(span, key)) / 1e6,
  );
  const code = valueAt(span, "status", "code");
  const type = attributes.get("error.type");
  const failed = code === 2 || code === "STATUS_CODE_ERROR" || type !== undefined;
  return {
    traceId: textAt(span, "traceId"),
    attributes,
    period:
      from > 0 && to >= from && !attributes.has("whetstone.untimed") ? { from, to } : undefined,
    error: failed ? textAt(span, "status", "message") || String(type ?? "error") : undefined,
  };
}

/** The GenAI spans of an OTLP JSON export, or nothing if the value is no such export. */
export function genAiSpansIn(value: Json): OtlpSpan[] | undefined {
  if (!valueAt(value, "resourceSpans")) return undefined;
  return listAt(value, "resourceSpans")
    .flatMap((resource) => listAt(resource, "scopeSpans"))
    .flatMap((scope) => listAt(scope, "spans"))
    .map(readSpan)
    .filter(({ attributes }) => attributes.has("operation.name"));
}
