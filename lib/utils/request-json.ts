// Every request repeats its tools. Their definitions are frozen, which marks them as worth caching.
import { memoized } from "./collections";
import { isObject, stringifyJson } from "./json";

/** Gemini's definitions are the deepest, in `tools[0].functionDeclarations`. */
const MAX_DEPTH = 3;

const frozenText = memoized((item: object) => stringifyJson(item));

function holdsFrozen(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) return isFrozen(value[0]) || holdsFrozen(value[0], depth + 1);
  return Object.values(value).some((inner) => holdsFrozen(inner, depth + 1));
}

function isFrozen(value: unknown): value is object {
  return isObject(value) && Object.isFrozen(value);
}

/** As `stringifyJson`, but a frozen item of a list is written only once, however many requests hold it. */
export function stringifyRequest(value: unknown, depth = 0): string {
  if (isFrozen(value)) return frozenText(value);
  if (!holdsFrozen(value, depth)) return stringifyJson(value);
  if (Array.isArray(value)) return `[${value.map((item) => stringifyRequest(item, depth + 1))}]`;
  const fields = Object.entries(value as object)
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => `${stringifyJson(key)}:${stringifyRequest(inner, depth + 1)}`);
  return `{${fields}}`;
}
