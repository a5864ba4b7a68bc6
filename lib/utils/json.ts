import { compareNumber, isInteger, isNumber, parse, splitNumber } from "lossless-json";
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

export function isContainer(value: unknown): value is Json[] | JsonObject {
  return Array.isArray(value) || isObject(value);
}

/** Takes a number in JSON's syntax. It becomes a JavaScript number only if that is written back unchanged. */
export function numberFrom(digits: string): number | ExactNumber {
  const number = Number(digits);
  if (String(number) === digits) return number;
  const isKept = isInteger(digits)
    ? number === 0
    : Number.isFinite(number) && compareNumber(String(number), digits) === 0;
  return isKept ? number : { $exactNumber: digits };
}

/** The nearest JavaScript number, for measurements such as a time, a price or an embedding. */
export function roundedNumber(value: unknown): number {
  return Number(isExactNumber(value) ? value.$exactNumber : value);
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export function compareNumbers(a: number | ExactNumber, b: number | ExactNumber): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return compareNumber(stringifyJson(a), stringifyJson(b));
}

// A double keeps any 15 digits with an exponent of two digits. Every other number has five characters
// like these in a row, which are quick to find. The groups then give the number around them.
const MAYBE_LONG_NUMBER =
  /\d[\d.eE][\d.+-][\d.][\d.](?:(?<=(?:^|[:,[])\s*(-?[\d.]*.{5}))|)([\d.eE+-]*)/g;
const MAX_PLAIN_DIGITS = 100;
const WRITTEN_EXACT_NUMBER = /\{\s*"\$exactNumber": ?"(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"\s*\}/g;

/** The digits of the first number in a JSON text that `JSON.parse` would round. It may stand inside a string. */
export function firstExactNumberIn(text: string): string | undefined {
  MAYBE_LONG_NUMBER.lastIndex = 0;
  for (let match = MAYBE_LONG_NUMBER.exec(text); match; match = MAYBE_LONG_NUMBER.exec(text)) {
    const digits = match[1] ? match[1] + match[2] : "";
    if (isNumber(digits) && isExactNumber(numberFrom(digits))) return digits;
  }
  return undefined;
}

/** Whether `JSON.parse` might give another value for this text than `parseJsonOrThrow` does. */
export function needsExactParser(text: string): boolean {
  if (text.includes("$exactNumber")) return true;
  return firstExactNumberIn(text) !== undefined;
}

/** Whether `JSON.stringify` would give another text for this value than `stringifyJson` does. */
export function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  return Object.entries(value).some(
    ([key, inner]) => key.endsWith("$exactNumber") || holdsExactNumber(inner),
  );
}

/** A user's key that is spelled like ours gains a `$` in memory, which `stringifyJson` takes off. */
export function escapeKey(key: string): string {
  return key[0] === "$" && /^\$+exactNumber$/.test(key) ? `$${key}` : key;
}

export function unescapeKey(key: string): string {
  return escapeKey(key) === key ? key : key.slice(1);
}

/** `JSON.parse`, except that no number is rounded. Like it, this does not check the type. */
export function parseJsonOrThrow<Value = Json>(text: string): Value {
  // This comes first in any case, so that a syntax error is always worded the same way.
  const value: Value = JSON.parse(text);
  if (!needsExactParser(text)) return value;
  const escaped = text.replace(/(?<=")\$+exactNumber(?="\s*:)/g, escapeKey);
  return parse(escaped, null, {
    parseNumber: numberFrom,
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Value;
}

/** `JSON.stringify`, except that an `ExactNumber` is written as its digits. */
export function stringifyJson(value: unknown, indent?: number | string): string {
  return withDigits(JSON.stringify(value, null, indent));
}

function withDigits(text: string): string {
  if (!text?.includes("$exactNumber")) return text;
  return text.replace(WRITTEN_EXACT_NUMBER, "$1").replace(/"\$(\$+exactNumber":)/g, '"$1');
}

/** The same text for equal values, whatever the order of their keys or the spelling of their numbers. */
export function canonicalJson(value: Json): string {
  const text = JSON.stringify(value, (_key, inner: Json) => {
    if (isExactNumber(inner)) return canonicalNumber(inner);
    return isObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  });
  return withDigits(text);
}

function canonicalNumber({ $exactNumber }: ExactNumber): number | ExactNumber {
  const { sign, digits, exponent } = splitNumber($exactNumber);
  const point = exponent >= 0 && exponent < MAX_PLAIN_DIGITS ? exponent + 1 : 1;
  const fraction = digits.length > point ? `.${digits.slice(point)}` : "";
  const mantissa = sign + digits.slice(0, point).padEnd(point, "0") + fraction;
  const power = exponent + 1 - point;
  // With an exponent, even of 0, a whole number such as 10^21 is compared by value and not by spelling.
  const number = numberFrom(`${mantissa}e${power}`);
  return power === 0 && isExactNumber(number) ? { $exactNumber: mantissa } : number;
}

function countKeys(value: Json): number {
  if (Array.isArray(value)) return value.reduce<number>((sum, item) => sum + countKeys(item), 0);
  if (!isObject(value)) return 0;
  const fields = Object.values(value);
  return fields.length + countKeys(fields);
}

/** A key that one object in the text has twice, with different values. `value` is the parsed text, which kept the last. */
export function conflictingKey(text: string, value: Json): string | undefined {
  // Counting the keys first avoids the slower parser for nearly every text.
  if ((text.match(/(?<!\\)"\s*:/g)?.length ?? 0) === countKeys(value)) return undefined;
  let found: string | undefined;
  parse(text, null, {
    onDuplicateKey({ key }) {
      found ??= key;
    },
  });
  return found;
}

/** A value as a model or a person reads it: text stays as it is, all else becomes JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

/** The reverse, for what a person typed or a server sent: JSON where parsing loses nothing, and otherwise the text. */
export function fromText(text: string): Json {
  try {
    const parsed = parseJsonOrThrow(text);
    return conflictingKey(text, parsed) === undefined ? parsed : text;
  } catch {
    return text;
  }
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

// Providers' responses do not all fit one schema, so these read it a field at a time. Null counts as missing.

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
