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
 * Parses JSON or a Python literal. Undefined if the text is neither, or if it has a duplicate key
 * with two different values.
 */
export function parseLiteral(text: string): Json | undefined {
  try {
    const json = text.replace(TOKEN, (token) => {
      if (token === '"' || token === "'") throw new SyntaxError("Unterminated string");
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
