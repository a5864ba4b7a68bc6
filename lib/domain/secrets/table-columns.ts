import { isSecretValue, kindOfName } from "./names";

type Cell = { start: number; end: number };

const HEADING = /^[ "]*([A-Za-z][\w-]*(?: [\w-]+)?)?[ "]*$/;
/** In JSON text, a line ends with the two characters `\n`. */
const LINE = /((?:[^\r\n\\]|\\[^nr]){0,5000})(?:\r?\n|(?:\\r)?\\n|$)/y;
const RULE = /^[-+|:= ]+$/;
const CELLS = new Map(
  [",", "\t", "|", ";"].map((separator) => [
    separator,
    new RegExp(`(?<=^|[${separator}])(?:"(?:[^"]|"")*"(?![^${separator}])|[^${separator}]*)`, "g"),
  ]),
);

function lineAt(text: string, start: number): { line: string; next: number } | undefined {
  LINE.lastIndex = start;
  const line = start < text.length ? LINE.exec(text)?.[1] : undefined;
  return line === undefined ? undefined : { line, next: LINE.lastIndex };
}

/**
 * The cells under a secret's name in CSV or a Markdown table, if the name at `nameAt` stands in a
 * table's header. `end` is where the table ends.
 */
export function secretCells(
  text: string,
  nameAt: number,
  nameEnd: number,
): { cells: Cell[]; end: number } | undefined {
  if (!/^[ "]*(?:[,\t|;\r\n]|\\[nr])/.test(text.slice(nameEnd, nameEnd + 60))) return undefined;
  const before = text.slice(Math.max(0, nameAt - 500), nameAt);
  const lead = before.split(/\n|\\n/).at(-1) ?? "";
  const header = lead.length < 500 ? lineAt(text, nameAt - lead.length) : undefined;
  const pattern = CELLS.get(header?.line.match(/[,\t|;]/)?.[0] ?? "");
  if (!header || !pattern) return undefined;
  const headings = header.line.match(pattern) ?? [];
  // Names in a list of parameters or fields in code are followed by a comma too.
  if (/^\s|[,;]$/.test(header.line) && !header.line.includes("|")) return undefined;
  if (!headings.every((heading) => HEADING.test(heading))) return undefined;
  const kinds = headings.map((heading) => kindOfName(heading.replaceAll('"', "").trim()));

  const cells: Cell[] = [];
  let end = header.next;
  for (let row = lineAt(text, end); row; row = lineAt(text, end)) {
    if (!RULE.test(row.line)) {
      const values = [...row.line.matchAll(pattern)];
      if (values.length < 2) break;
      for (const [column, { 0: cell, index }] of values.entries()) {
        const value = cell.trim().replace(/^"(.*)"$/, "$1");
        const start = end + index + cell.indexOf(value);
        const kind = kinds[column];
        if (kind && isSecretValue(kind, value)) cells.push({ start, end: start + value.length });
      }
    }
    end = row.next;
  }
  return { cells, end };
}
