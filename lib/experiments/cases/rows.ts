import Papa from "papaparse";
import type { Json } from "@/lib/domain/json";
import { blankFences, withoutBom } from "@/lib/domain/pasted-text";
import type { SourceFile } from "@/lib/domain/source";
import { isSheet } from "@/lib/domain/workbooks";
import { keyOf } from "@/lib/sources/documents/find-entries";
import { parseDocument, spanAt, type ValueSpan } from "@/lib/sources/documents/parse-document";
import { placesIn } from "@/lib/sources/documents/read-document";
import { InputError } from "@/lib/utils/errors";
import { isObject } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { fieldNamed, namesOfField } from "./fields";

/** One case as its file has it. `where` is the file and line. */
export type Row = {
  value: Json;
  where: string;
  /** Its place in the `normalized` text. */
  start: number;
  end: number;
  /** In a document, what separates it from its neighbours. */
  within?: "lines" | "documents" | "dashes" | "commas";
  table?: { header: string[]; headerEnd: number; delimiter: string };
  /** True if this row is not a case, but the other top-level fields of a document that lists cases. */
  isBesideCases?: boolean;
};

const DELIMITERS = [",", ";", "\t", "|"];
/** A table may have a title and some notes above its header. */
const MOST_ABOVE_HEADER = 20;

function createLocator(file: SourceFile): (offset: number) => string {
  const placeOf = placesIn(file, "");
  return (offset) => `${file.path}:${placeOf(offset).line}`;
}

export function documentRows(file: SourceFile): Row[] {
  const locate = createLocator(file);
  const { values, span, errors, yaml } = parseDocument(file);
  if (errors[0]) throw new InputError(`${locate(errors[0].offset)}: ${errors[0].message}.`);

  function rowsIn(value: Json, within: ValueSpan, step: string): Row[] {
    const place = spanAt(within, [step]) ?? within;
    if (Array.isArray(value)) return value.flatMap((item, at) => rowsIn(item, place, String(at)));
    const list = isObject(value) ? keyOf(value, "cases", "tests") : undefined;
    const where = locate(place.start);
    const atTop = yaml ? "documents" : "lines";
    const inList = within.block ? "dashes" : "commas";
    const row: Row = {
      value,
      where,
      start: place.start,
      end: place.end,
      within: within === span ? atTop : inList,
    };
    if (list === undefined || !isObject(value)) return [row];
    const { [list]: cases = [], ...beside } = value;
    return [{ ...row, value: beside, isBesideCases: true }, ...rowsIn(cases, place, list)];
  }
  return values.flatMap((value, at) => rowsIn(value, span, String(at)));
}

function isHeader(cells: string[]): boolean {
  const fields = cells.map(fieldNamed);
  return fields.includes("prompt") && fields.includes("expect");
}

function tableRows(file: SourceFile, delimiter: string): Row[] {
  const locate = createLocator(file);
  const rows: Row[] = [];
  let header: string[] | undefined;
  let headerEnd = 0;
  let cursor = 0;
  let count = 0;
  Papa.parse<string[]>(file.text, {
    delimiter,
    newline: "\n",
    step({ data, errors, meta }) {
      const start = cursor;
      const where = isSheet(file.path) ? `${file.path}, row ${++count}` : locate(start);
      cursor = meta.cursor;
      const end = file.text[cursor - 1] === "\n" ? cursor - 1 : cursor;
      const cells = data.map((cell) => cell.trim());
      if (isHeader(cells)) [header, headerEnd] = [cells, end];
      // A table that was copied from a chat ends in a code fence.
      const isEmpty = blankFences(cells.join("")).trim() === "" && !cells.slice(1).some(Boolean);
      if (!header || header === cells || isEmpty) return;
      if (errors.length > 0)
        throw new InputError(`${where}: A quote is not closed, or stands inside a cell.`);
      if (cells.slice(header.length).some(Boolean)) {
        throw new InputError(
          `${where}: The row has ${plural(cells.length, "cell")} and the header ${header.length}. Put a cell that holds "${delimiter}" in double quotes.`,
        );
      }
      // An empty cell for the tool means no call, but a row that stops short of it may be a note.
      const given = header
        .slice(0, cells.length)
        .map((name, at) => [name, cells[at] ?? ""] as const)
        .filter(([name, cell]) => cell !== "" || fieldNamed(name) === "expect");
      const fields = given.map(([name]) => fieldNamed(name));
      const twice = fields.find((field, at) => field && fields.indexOf(field) < at);
      if (twice) throw new InputError(`${where}: Two columns give "${twice}". Keep one.`);
      const table = { header, headerEnd, delimiter };
      rows.push({ value: Object.fromEntries(given), where, start, end, table });
    },
  });
  return rows;
}

export const normalized = (text: string): string => withoutBom(text).replace(/\r\n?/g, "\n");

/** Gives nothing unless the text is a table with a header. */
export function delimiterOf(text: string): string | undefined {
  return DELIMITERS.find((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, preview: MOST_ABOVE_HEADER }).data.some(isHeader),
  );
}

/** JSON Lines, JSON, YAML or a table, told apart by content. */
export function rowsOf({ path, text: saved }: SourceFile): Row[] {
  const file = { path, text: normalized(saved) };
  const isDocument =
    !isSheet(path) && (/\.(jsonl?|ndjson|ya?ml)$/i.test(path) || /^\s*[{[]/.test(file.text));
  const delimiter = isDocument ? undefined : delimiterOf(file.text);
  if (delimiter) return tableRows(file, delimiter);
  if (!/\.[ct]sv$/i.test(path) && !isSheet(path)) return documentRows(file);
  throw new InputError(
    `${path} has no header row. It needs a column for the question (${namesOfField("prompt").join(", ")}) and one for the tool (${namesOfField("expect").join(", ")}).`,
  );
}
