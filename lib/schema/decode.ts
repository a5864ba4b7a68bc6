import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { isObject, parseJsonOrThrow } from "@/lib/utils/json";
import { nestsDeeperThan } from "./walk";

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d[\d.e+-]*|[a-z]+|[:"']/gis;
const PYTHON_WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

/**
 * The value that a text spells in JSON or as a Python literal. Undefined if it spells none, or if
 * reading it would lose something: digits of a long number, or one of two equal keys.
 */
export function decode(text: string): Json | undefined {
  let colons = 0;
  try {
    const json = text.replace(TOKEN, (token) => {
      if (token === ":") colons += 1;
      if (token === '"' || token === "'") throw new SyntaxError("Unclosed text");
      if (/^-?\d/.test(token) && !survivesAsNumber(token)) throw new RangeError("Too many digits");
      return token.startsWith("'") ? doubleQuoted(token) : (PYTHON_WORDS.get(token) ?? token);
    });
    const value: Json = parseJsonOrThrow(json);
    return !nestsDeeperThan(value, LIMITS.nesting) && fieldCount(value) === colons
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

function survivesAsNumber(token: string): boolean {
  const number = Number(token);
  if (Number.isInteger(number) && !Number.isSafeInteger(number)) return false;
  return Number.isFinite(number) && significantDigits(token) === significantDigits(String(number));
}

function significantDigits(numeral: string): string {
  const digits = numeral.replace(/e.*|[-.]/gi, "");
  return /[1-9](?:\d*[1-9])?/.exec(digits)?.[0] ?? "";
}

function fieldCount(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  const own = isObject(value) ? Object.keys(value).length : 0;
  return Object.values(value).reduce<number>((sum, inner) => sum + fieldCount(inner), own);
}
