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
import { periodBetween, type RawSpan } from "./span";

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

/** OTLP JSON writes an id in hexadecimal, and protobuf's own JSON form writes it in base64. */
function idAt(span: Json, key: string): string {
  const id = textAt(span, key);
  return id.endsWith("=") ? Buffer.from(id, "base64").toString("hex") : id.toLowerCase();
}

function readSpan(span: Json): RawSpan {
  const attributes = new Map(entriesOf(listAt(span, "attributes")));
  const events = listAt(span, "events").map((event) => ({
    name: textAt(event, "name"),
    attributes: new Map(entriesOf(listAt(event, "attributes"))),
  }));
  const time = (key: string): number => roundedNumber(valueAt(span, key)) / 1e6;
  const code = valueAt(span, "status", "code");
  const type = attributes.get("error.type");
  const hasFailed = code === 2 || code === "STATUS_CODE_ERROR" || type !== undefined;
  const exception = events.findLast(({ name }) => name === "exception")?.attributes;
  const reason = textAt(span, "status", "message") || exception?.get("exception.message") || type;
  return {
    traceId: idAt(span, "traceId"),
    id: idAt(span, "spanId"),
    parentId: idAt(span, "parentSpanId"),
    name: textAt(span, "name"),
    attributes,
    events,
    hasDroppedAttributes: roundedNumber(valueAt(span, "droppedAttributesCount")) > 0,
    period: attributes.has("whetstone.untimed")
      ? undefined
      : periodBetween(time("startTimeUnixNano"), time("endTimeUnixNano")),
    error: hasFailed ? asText(reason || "error") : undefined,
  };
}

/** The spans of an OTLP export in its JSON form. Undefined for any other value. */
export function otlpSpans(value: Json): RawSpan[] | undefined {
  if (!Array.isArray(valueAt(value, "resourceSpans"))) return undefined;
  return listAt(value, "resourceSpans")
    .flatMap((resource) => listAt(resource, "scopeSpans"))
    .flatMap((scope) => listAt(scope, "spans"))
    .map(readSpan);
}
