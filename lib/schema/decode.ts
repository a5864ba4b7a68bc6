import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { conflictingKey, parseJsonOrThrow } from "@/lib/utils/json";
import { nestsDeeperThan } from "./walk";

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d[\d.e+-]*|[a-z]+|["']/gis;
const PYTHON_WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

/**
 * The value that a text spells in JSON or as a Python literal. Undefined if it spells none, or if
 * reading it would lose one of two values that have the same key.
 */
export function decode(text: string): Json | undefined {
  try {
    const json = text.replace(TOKEN, (token) => {
      if (token === '"' || token === "'") throw new SyntaxError("Unclosed text");
      return token.startsWith("'") ? doubleQuoted(token) : (PYTHON_WORDS.get(token) ?? token);
    });
    const value: Json = parseJsonOrThrow(json);
    return !nestsDeeperThan(value, LIMITS.nesting) && conflictingKey(json, value) === undefined
      ? value
      : undefined;
  } catch {
    return undefined;
  }
}

function doubleQuoted(token: string): string {
  const inside = token.slice(1, -1).replace(/\\.|"/gs, (part) => {
    if (part === '"') return '\\"';
    return part === "\\'" ? "'" : part;
  });
  return `"${inside}"`;
}
