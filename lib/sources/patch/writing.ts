import type * as t from "@babel/types";
import type { Json } from "@/lib/domain/json";
import { keyOf, type ObjectMember, rangeOf } from "@/lib/sandbox/program/syntax";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { lineStart } from "../documents/splice";
import { block, isIdentifier } from "../export/literals";
import type { Code, CodeFile, Splice } from "./code";

/** Escapes text for a string with the given quote character, so that it cannot become code. */
function escaped(text: string, quote: string): string {
  const inner = stringifyJson(text)
    .slice(1, -1)
    .replace(/\\./g, (pair) =>
      pair === '\\"' ? '"' : pair === "\\n" && quote === "`" ? "\n" : pair,
    )
    .replaceAll(quote, `\\${quote}`)
    .replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
  return quote === "`" ? inner.replaceAll("${", "\\${") : inner;
}

/** A string literal with the same quote character as the file's first string. */
export function literal(file: CodeFile, text: string): string {
  const first = file.nodes.find(({ type }) => type === "StringLiteral");
  const quote = first ? file.text.charAt(rangeOf(first).start) : '"';
  return quote + escaped(text, quote) + quote;
}

/** A JSON value as code, in the file's own quotes. A long list of objects gets a line for each. */
export function valueLiteral(file: CodeFile, value: Json, indent?: string): string {
  if (typeof value === "string") return literal(file, value);
  if (isObject(value)) {
    const members = Object.entries(value).map(
      ([key, one]) => `${propertyKey(file, key)}: ${valueLiteral(file, one)}`,
    );
    return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
  }
  if (!Array.isArray(value)) return stringifyJson(value);
  const items = value.map((one) => valueLiteral(file, one));
  return indent !== undefined && value.length > 1 && value.some(isObject)
    ? block("[", items, "]").replaceAll("\n", `\n${indent}`)
    : `[${items.join(", ")}]`;
}

/** A new key, in quotes if the object's keys are. */
export function keyLike(code: Code, object: t.ObjectExpression, key: string): string {
  const [first] = object.properties;
  return first && /^["']/.test(code.sourceOf(first)) ? literal(code.fileOf(object), key) : key;
}

/** Text with expressions in it, as a template literal. With none, it is a plain string. */
export function interpolated(code: Code, file: CodeFile, segments: (string | t.Node)[]): string {
  if (segments.every((segment) => typeof segment === "string"))
    return literal(file, segments.join(""));
  const parts = segments.map((segment) =>
    typeof segment === "string" ? escaped(segment, "`") : `\${${code.sourceOf(segment)}}`,
  );
  return `\`${parts.join("")}\``;
}

export function propertyKey(file: CodeFile, name: string): string {
  if (name === "__proto__") return `[${literal(file, name)}]`;
  return isIdentifier(name) ? name : literal(file, name);
}

export function memberAccess(file: CodeFile, name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${literal(file, name)}]`;
}

export function indentOf(code: Code, node: t.Node): string {
  const file = code.fileOf(node);
  const { start } = rangeOf(node);
  return /^[ \t]*/.exec(file.text.slice(lineStart(file.text, start), start))?.[0] ?? "";
}

export function startsLine(code: Code, node: t.Node): boolean {
  const { start } = rangeOf(node);
  return start - lineStart(code.fileOf(node).text, start) === indentOf(code, node).length;
}

/** A node's text, ready for `.method()` to follow. */
export function asReceiver(code: Code, node: t.Node): string {
  const isTight = /^(Identifier|(Call|Member)Expression)$/.test(node.type);
  return isTight ? code.sourceOf(node) : `(${code.sourceOf(node)})`;
}

/** Replaces a value. A shorthand property or a method becomes `key: value`. */
export function replaceValue(code: Code, value: t.Node, text: string): Splice {
  const member = value.type === "ObjectMethod" ? value : code.parentOf(value);
  const isShort = member === value || (member?.type === "ObjectProperty" && member.shorthand);
  return code.replace(value, isShort ? `${keyOf(member)}: ${text}` : text);
}

/** Replaces the text of a string literal or of a part of a template, keeping its quotes. */
export function replaceText(code: Code, node: t.Node, text: string): Splice {
  if (node.type === "TemplateElement") return code.replace(node, escaped(text, "`"));
  const quote = code.sourceOf(node).charAt(0);
  return code.replace(node, quote + escaped(text, quote) + quote);
}

/** Adds a member after the given one, or else first. */
export function addMember(
  code: Code,
  object: t.ObjectExpression,
  text: string,
  after?: ObjectMember | t.SpreadElement,
): Splice {
  const file = code.fileOf(object);
  const next = object.properties[after ? object.properties.indexOf(after) + 1 : 0];
  const neighbour = next ?? after;
  if (!neighbour) return code.replace(object, `{ ${text} }`);
  const gap = startsLine(code, neighbour) ? `\n${indentOf(code, neighbour)}` : " ";
  const at = next ? rangeOf(next).start : rangeOf(neighbour).end;
  return { file, start: at, end: at, text: next ? `${text},${gap}` : `,${gap}${text}` };
}

/** Removes a statement or an item of a list, with its comma and any lines left empty. */
export function remove(code: Code, node: t.Node): Splice {
  const file = code.fileOf(node);
  let { start, end } = rangeOf(node);
  const [after = "", comma] = /^(\s*,)?[ \t]*/.exec(file.text.slice(end)) ?? [];
  const lineEnd = /^\r?\n/.exec(file.text.slice(end + after.length))?.[0];
  if (lineEnd && startsLine(code, node)) {
    start = lineStart(file.text, start);
    end += after.length + lineEnd.length;
    const isSetApart = /\n\r?\n$/.test(file.text.slice(0, start));
    if (isSetApart && file.text.startsWith(lineEnd, end)) end += lineEnd.length;
    else if (isSetApart && end === file.text.length) start -= lineEnd.length;
  } else if (comma) end += after.length;
  else
    start -= /,[ \t]*$/.exec(file.text.slice(lineStart(file.text, start), start))?.[0].length ?? 0;
  return { file, start, end, text: "" };
}
