import type { Json } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";

const MAX_MESSAGE_LENGTH = 1_000;
const MAX_PATTERN_LENGTH = 160;
/** Shorter values, such as "no" and "the", are too often words of the message itself. */
const MIN_VALUE_LENGTH = 4;
const GAP = "…";

/** A word with the punctuation inside it, so that an address, a date or a UUID is one word. */
const WORD = /[$€£#-]?[\p{L}\p{N}_]+(?:[-+.,:/@?&=%]+[\p{L}\p{N}_]+)*/gu;
const IS_ID = /\p{N}|@|:\/\//u;
/** An HTTP status tells one cause from another, unlike an order that happens to be number 404. */
const BEFORE_STATUS = /(?:^|\b(?:http|status|code|error|answered|returned)\W{0,3})$/i;

function textsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * An error message without what differs from one call to the next: ids, numbers, addresses, and
 * the call's own arguments. Errors with the same pattern most likely have the same cause.
 */
export function errorPattern(message: string, input: Json = null): string {
  // A Python traceback names the error on its last line, and other stack traces on their first.
  const lines = message.trim().split("\n");
  const line = (message.includes("Traceback (") ? lines.at(-1) : lines[0]) ?? "";
  let text = line.slice(0, MAX_MESSAGE_LENGTH);
  const values = new Set(textsIn(input));
  for (const value of values) {
    // Values of one word are replaced below, where they cannot match a part of a longer word.
    if (value.trim().includes(" ")) text = text.replaceAll(value, GAP);
  }
  return text
    .replace(WORD, (word, at: number) => {
      const before = text.slice(Math.max(0, at - 20), at);
      if (/^[45]\d\d$/.test(word) && BEFORE_STATUS.test(before)) return word;
      const isArgument =
        values.has(word) && (word.length >= MIN_VALUE_LENGTH || word !== word.toLowerCase());
      return isArgument || IS_ID.test(word) ? GAP : word;
    })
    .replace(/…(?:[\s,'"]*…)+/g, GAP)
    .replace(/\s+/g, " ")
    .slice(0, MAX_PATTERN_LENGTH)
    .trim();
}
