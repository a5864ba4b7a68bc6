import { stringify } from "yaml";
import type { Json } from "@/lib/domain/json";
import { withoutBom } from "@/lib/domain/pasted-text";
import type { SourceFile } from "@/lib/domain/source";
import { InputError } from "@/lib/utils/errors";
import { holdsExactNumber, isContainer, stringifyJson } from "@/lib/utils/json";
import { parseDocument, type SpanMember, spanAt, type ValueSpan } from "./parse-document";

/**
 * Sets one value, or removes it if `value` is undefined. The rest of the text stays as it was.
 * With `inline`, a list or an object is written on its key's line, which both JSON and YAML read.
 */
export function splice(
  file: SourceFile,
  steps: string[],
  value: Json | undefined,
  inline = false,
): string {
  const { text } = file;
  const { yaml, span } = parseDocument(file);
  const parent = spanAt(span, steps.slice(0, -1));
  const key = steps.at(-1) ?? "";
  if (!parent || !(parent.block || "{[".includes(text.charAt(parent.start)))) {
    const place = steps.slice(1, -1).join(".");
    throw new InputError(
      `\`${place}\` is not written out in ${file.path}, so it cannot be changed there.`,
    );
  }
  const member = parent.members.findLast((candidate) => candidate.key === key);
  if (value === undefined)
    return member ? without(text, parent, member, parent.block && parent !== span) : text;
  const block = yaml && parent.block;
  const oneLine = inline && isContainer(value) ? onOneLine(value) : undefined;
  if (!member)
    return withField(text, parent, key, oneLine ?? write(value, text, parent.start, block), block);
  if (oneLine) {
    const afterKey = text.slice(0, member.value.start).trimEnd().length;
    const end = text.slice(0, member.value.end).trimEnd().length;
    return replace(text, afterKey, end, ` ${oneLine}`);
  }

  const { start, end } = member.value;
  const quoted = !block || /["']/.test(text.charAt(start));
  const written =
    quoted && typeof value === "string"
      ? stringifyJson(value)
      : write(value, text, member.start, block);
  return replace(text, start, end, (text[start - 1] === ":" && yaml ? " " : "") + written);
}

function onOneLine(value: Json): string {
  return stringifyJson(value, 1)
    .replace(/(?<=,)\n */g, " ")
    .replace(/\n */g, "");
}

function replace(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line break, or of the end of the text. */
function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

/** A line break, and the indentation that reaches this offset's column. */
function breakTo(text: string, offset: number): string {
  const indent = withoutBom(text.slice(lineStart(text, offset), offset)).replace(/\S/g, " ");
  return (text.includes("\r\n") ? "\r\n" : "\n") + indent;
}

function write(value: Json, text: string, at: number, block: boolean): string {
  const newLine = breakTo(text, at);
  // JSON is valid YAML, and only our JSON writer keeps all digits of a long number.
  if (block && holdsExactNumber(value)) return stringifyJson(value);
  if (block) {
    const written = stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
    const isLongText = typeof value === "string" && written.includes("\n");
    return isLongText ? stringifyJson(value) : written.replaceAll("\n", newLine);
  }
  const indent = /^[ \t]+(?=\S)/m.exec(text)?.[0];
  return stringifyJson(value, indent).replaceAll("\n", newLine);
}

/** Adds the field after the first one, which is usually `name` or `type`. */
function withField(
  text: string,
  parent: ValueSpan,
  key: string,
  written: string,
  block: boolean,
): string {
  const [first, second] = parent.members;
  const field = `${block ? key : stringifyJson(key)}: ${written}`;
  if (!first) return replace(text, parent.start + 1, parent.start + 1, field);
  const { end } = first.value;
  const ownLine =
    lineStart(text, first.start) > parent.start &&
    lineEnd(text, end) < (second?.start ?? parent.end);
  if (!block && !ownLine) return replace(text, end, end, `, ${field}`);

  const line = breakTo(text, first.start) + field;
  const hasComma = !block && /^\s*,/.test(text.slice(end, end + 100));
  const rest = text.slice(end, lineEnd(text, end));
  const lines = block || hasComma ? `${rest}${line}${hasComma ? "," : ""}` : `,${rest}${line}`;
  return replace(text, end, lineEnd(text, end), lines);
}

function without(text: string, parent: ValueSpan, member: SpanMember, indented: boolean): string {
  const index = parent.members.indexOf(member);
  const [previous, next] = [parent.members[index - 1], parent.members[index + 1]];
  const isItem = member.start === member.value.start;
  let { start } = member;
  let { end } = member.value;
  if (indented && parent.members.length === 1) {
    return replace(text, parent.start, end, isItem ? "  []" : "{}");
  }
  if (indented && isItem) start = text.slice(0, start).search(/(?:-\s+(?:&\S+\s+)?)?$/);
  const comma = /^\s*,/.exec(text.slice(end))?.[0] ?? "";
  end += comma.length;

  const before = text.slice(lineStart(text, start), start);
  const after = text.slice(end, lineEnd(text, end));
  const ownLines = before.trim() === "" && /^\s*(?:$|\/\/|#)/.test(after);
  const rest = ownLines
    ? replace(text, lineStart(text, start), text.indexOf("\n", end) + 1 || text.length)
    : replace(text, start, next?.start ?? end);
  if (parent.block || !previous || next || comma) return rest;
  // The member before it is now the last, and loses its comma.
  const tail = rest.slice(previous.value.end).replace(ownLines ? /^(\s*),/ : /^(\s*), ?/, "$1");
  return rest.slice(0, previous.value.end) + tail;
}
