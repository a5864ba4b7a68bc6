import type { Json } from "@/lib/domain/json";
import { freeName } from "@/lib/utils/free-name";
import { isContainer, isNumeric, stringifyJson } from "@/lib/utils/json";

// Users' text reaches generated code only through these functions, so it can never become code.

const WIDTH = 80;

/** A string that TypeScript and Python both read back as it is. */
export function quote(text: string): string {
  return stringifyJson(text).replace(
    /[\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

/** A pattern's source has slashes and line breaks escaped, so it is safe as a literal. It throws if the pattern is broken. */
export function regexLiteral(pattern: string): string {
  return String(new RegExp(pattern, /\\[pP]\{/.test(pattern) ? "u" : ""));
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** A key of an object literal. Only when computed is `__proto__` an ordinary key. */
export function key(name: string): string {
  if (name === "__proto__") return `[${quote(name)}]`;
  return isIdentifier(name) ? name : quote(name);
}

export function member(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${quote(name)}]`;
}

/** Items between brackets, one a line. */
export function block(open: string, items: string[], close: string, indent = "  "): string {
  if (items.length === 0) return open + close;
  const lines = items.map((item) => `${indent}${item.replaceAll("\n", `\n${indent}`)},\n`);
  return `${open}\n${lines.join("")}${close}`;
}

/** Items between brackets, on one line if they fit. */
export function list(open: string, items: string[], close: string, indent = "  "): string {
  const line = items.join(", ");
  if (items.length === 0 || line.length > WIDTH || line.includes("\n")) {
    return block(open, items, close, indent);
  }
  return open === "{" && indent === "  " ? `{ ${line} }` : open + line + close;
}

export function typescriptValue(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (!isContainer(value)) return stringifyJson(value);
  if (Array.isArray(value)) return list("[", value.map(typescriptValue), "]");
  const entries = Object.entries(value).map(
    ([name, one]) => `${key(name)}: ${typescriptValue(one)}`,
  );
  return list("{", entries, "}");
}

export const PYTHON_INDENT = "    ";

export function pythonValue(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (isNumeric(value)) return stringifyJson(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (Array.isArray(value)) return list("[", value.map(pythonValue), "]", PYTHON_INDENT);
  const entries = Object.entries(value).map(([name, one]) => `${quote(name)}: ${pythonValue(one)}`);
  return list("{", entries, "}", PYTHON_INDENT);
}

/** Returns a unique identifier that resembles `text`, and adds it to `taken`. */
export function freshIdentifier(prefix: string, text: string, taken: Set<string>): string {
  const stem = prefix + text.replace(/\W+/g, "_");
  const name = freeName(taken, (count) => (count > 1 ? `${stem}_${count}` : stem));
  taken.add(name);
  return name;
}
