import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import { messageOf } from "@/lib/utils/errors";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { listed, plural } from "@/lib/utils/phrases";
import { shapesOf } from "./shapes";
import { choicesOf, pathText, typesOf } from "./walk";

export type ValuePath = (string | number)[];

/** Set on a subschema that replaces a keyword. Its text continues "The value must …". */
export const EXPECTED = "whetstone:expected";

const MAX_QUOTE_LENGTH = 80;
const MAX_LISTED = 31;

export function issueAt(path: ValuePath, predicate: string): Issue {
  const text = pathText(path);
  return {
    path: text,
    message: `${path.length === 0 ? "The value" : `\`${text}\``} ${predicate}.`,
  };
}

export function mismatch(path: ValuePath, expected: string, value: Json): Issue {
  return issueAt(path, `must ${expected}, but got ${describeValue(value)}`);
}

export function unknownParameter(path: ValuePath, known: string[]): Issue {
  const rest =
    known.length === 0
      ? "There are none"
      : `The parameters are ${listed(known, "and", MAX_LISTED)}`;
  return issueAt(path, `is not a parameter. ${rest}`);
}

/** For when the check itself failed. */
export function uncheckable(error: unknown): Issue {
  const cause =
    error instanceof RangeError
      ? "the schema loops, or takes too long to evaluate"
      : messageOf(error).split(/\.?(?: {2}|\n)/)[0];
  return issueAt([], `cannot be checked: ${cause}`);
}

/** Such as `a string or null`, or `"asc" or "desc"`. */
export function describeSchema(node: Json | undefined, root: JsonObject): string {
  const options = shapesOf(node, root).flatMap(
    (shape) => choicesOf(shape)?.map(quoted) ?? typesOf(shape).map(withArticle),
  );
  return listed([...new Set(options)], "or", MAX_LISTED) || "any value";
}

function describeValue(value: Json): string {
  if (Array.isArray(value)) return `an array of ${plural(value.length, "item")}`;
  if (isObject(value)) return `the object ${quoted(value)}`;
  return typeof value === "string" ? `the string ${quoted(value)}` : quoted(value);
}

function withArticle(type: string): string {
  if (type === "null") return type;
  return `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}

export function quoted(value: Json): string {
  const text = stringifyJson(value);
  return text.length > MAX_QUOTE_LENGTH
    ? `${text.slice(0, MAX_QUOTE_LENGTH).replace(/\p{Cs}$/u, "")}…`
    : text;
}
