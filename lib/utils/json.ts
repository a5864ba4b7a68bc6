import { compareNumber, isInteger, parse, splitNumber } from "lossless-json";
import type { ExactNumber, Json, JsonObject } from "@/lib/domain/json";

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && "$exactNumber" in value;
}

export function isNumeric(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || isExactNumber(value);
}

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value)
  );
}

/** Takes a number in JSON's syntax. It becomes a JavaScript number only if that is written back unchanged. */
export function numberFrom(digits: string): number | ExactNumber {
  const number = Number(digits);
  const isKept = isInteger(digits)
    ? number === 0 || String(number) === digits
    : Number.isFinite(number) && compareNumber(String(number), digits) === 0;
  return isKept ? number : { $exactNumber: digits };
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export function compareNumbers(a: number | ExactNumber, b: number | ExactNumber): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return compareNumber(stringifyJson(a), stringifyJson(b));
}

// A double keeps any 15 digits with an exponent of two digits. This may also match inside a string.
const LONG_NUMBER =
  /(?:^|[:,[])\s*(-?(?=[\d.]{16}|[\d.]+[eE][+-]?\d{3})\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)/g;
const WRITTEN_EXACT_NUMBER = /\{\s*"\$exactNumber": ?"(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"\s*\}/g;

function hasExactNumber(text: string): boolean {
  for (const [, digits = ""] of text.matchAll(LONG_NUMBER)) {
    if (isExactNumber(numberFrom(digits))) return true;
  }
  return false;
}

/** `JSON.parse`, except that no number is rounded. Like it, this does not check the type. */
export function parseJsonOrThrow<Value = Json>(json: string): Value {
  // A key of the user's that is spelled like ours gains a `$`, which `stringifyJson` takes off.
  const text = json.includes("$exactNumber")
    ? json.replace(/"(\$+exactNumber"\s*:)/g, (_key, rest) => `"$${rest}`)
    : json;
  const value: Value = JSON.parse(text);
  if (!hasExactNumber(text)) return value;
  return parse(text, null, {
    parseNumber: numberFrom,
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Value;
}

/** `JSON.stringify`, except that an `ExactNumber` is written as its digits. */
export function stringifyJson(value: unknown, indent?: number | string): string {
  const text = JSON.stringify(value, null, indent);
  if (!text?.includes("$exactNumber")) return text;
  return text.replace(WRITTEN_EXACT_NUMBER, "$1").replace(/"\$(\$+exactNumber":)/g, '"$1');
}

/** A key to compare or hash by: the same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_key, inner: Json) => {
    if (isExactNumber(inner)) return canonicalNumber(inner);
    return isObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  });
}

/** One spelling for a number, so that 1e400 equals 10e399. */
function canonicalNumber({ $exactNumber }: ExactNumber): number | ExactNumber {
  const { sign, digits, exponent } = splitNumber($exactNumber);
  return numberFrom(`${sign}${digits}e${exponent - digits.length + 1}`);
}

/** A value as a model or a person reads it: text stays as it is, all else becomes JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

/** The reverse, for what a person typed or a server sent: JSON where it is that, and otherwise the text. */
export function fromText(text: string): Json {
  const parsed = parseJson(text);
  return parsed === undefined ? text : parsed;
}

export function parseJson(text: string): Json | undefined {
  try {
    return parseJsonOrThrow(text);
  } catch {
    return undefined;
  }
}

/** What these keys and indexes lead to, if anything. */
export function atPath(root: unknown, path: (string | number)[]): Json | undefined {
  let value = root;
  for (const step of path) {
    if (Array.isArray(value)) value = value[Number(step)];
    else value = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value as Json | undefined;
}

// What providers send fits no one schema, so these read it a field at a time. Null counts as missing.

export function valueAt(root: unknown, ...path: (string | number)[]): Json | undefined {
  return atPath(root, path) ?? undefined;
}

/** Empty where there is no text. */
export function textAt(root: unknown, ...path: (string | number)[]): string {
  const value = atPath(root, path);
  return typeof value === "string" ? value : "";
}

export function listAt(root: unknown, ...path: (string | number)[]): Json[] {
  const value = atPath(root, path);
  return Array.isArray(value) ? value : [];
}
