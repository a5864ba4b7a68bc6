import { parse } from "lossless-json";
import type { Json } from "@/lib/domain/json";
import { holdsExactNumber, isExactNumber, numberFrom, stringifyJson } from "@/lib/utils/json";

// The AI SDK writes requests with `JSON.stringify`, and for some APIs it writes arguments and
// results as JSON inside that JSON. A local model's chat template writes them too. A long number
// passes through both as a marked string.

const MARK = crypto.randomUUID();
const MARKED = new RegExp(
  String.raw`((?<!\\)\\*"|)${MARK}(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)\1`,
  "g",
);

export function markLongNumbers(value: Json): Json {
  if (!holdsExactNumber(value)) return value;
  const parseNumber = (digits: string): Json =>
    isExactNumber(numberFrom(digits)) ? MARK + digits : Number(digits);
  return parse(stringifyJson(value), null, { parseNumber }) as Json;
}

/** Turns each marked string back into digits, without the quotes that it was written in. */
export function unmarkLongNumbers(text: string): string {
  return text.includes(MARK) ? text.replace(MARKED, "$2") : text;
}
