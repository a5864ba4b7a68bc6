import { parse } from "lossless-json";
import type { Json } from "@/lib/domain/json";
import { holdsExactNumber, isExactNumber, numberFrom, stringifyJson } from "@/lib/utils/json";

// The AI SDK writes requests with `JSON.stringify`, and for some APIs it writes arguments and
// results as JSON inside that JSON. A long number passes through it as a marked string.

const MARK = crypto.randomUUID();
const MARKED = new RegExp(String.raw`\\*"${MARK}([-+.\deE]+)\\*"`, "g");

export function markLongNumbers(value: Json): Json {
  if (!holdsExactNumber(value)) return value;
  const parseNumber = (digits: string): Json =>
    isExactNumber(numberFrom(digits)) ? MARK + digits : Number(digits);
  return parse(stringifyJson(value), null, { parseNumber }) as Json;
}

/** Turns each marked string in the SDK's request back into digits. */
export function unmarkLongNumbers(body: string): string {
  return body.includes(MARK) ? body.replace(MARKED, "$1") : body;
}
