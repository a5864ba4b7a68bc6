import Papa from "papaparse";
import type { Case } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { SourceFile } from "@/lib/domain/source";
import { isWorkbook } from "@/lib/domain/workbooks";
import { InputError } from "@/lib/utils/errors";
import { asText, canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { isBfclAnswer, isBfclCase } from "./bfcl-case";
import { fieldNamed } from "./fields";
import { unreadInPlainCase } from "./plain-case";
import { isPromptfoo } from "./promptfoo/files";
import { readCases } from "./read-cases";
import { normalized, type Row, rowsOf } from "./rows";

/** `at` is a case's position in the file. Without it the case is added, and without `test` removed. */
export type CaseChange = { at?: number; test?: Case };

/** Equal for cases that differ only in their id, which a file may leave out. */
export function contentOf({ id: _, ...test }: Case): string {
  return canonicalJson(test as Json);
}

const lineStart = (text: string, at: number): number => text.lastIndexOf("\n", at - 1) + 1;
const lineEnd = (text: string, at: number): number => `${text}\n`.indexOf("\n", at);
const splice = (text: string, start: number, end: number, added = ""): string =>
  text.slice(0, start) + added + text.slice(end);

/** The case's fields, with those of its old row that are not ours, such as a ticket's number. */
function fieldsToWrite({ id, ...test }: Case, old?: Json): JsonObject {
  const row = isObject(old) ? old : {};
  const kept = Object.entries(row).filter(([name]) =>
    fieldNamed(name) ? fieldNamed(name) === "id" : unreadInPlainCase(row).includes(name),
  );
  const own = Object.entries(test).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...(old === undefined ? [["id", id]] : kept), ...own]);
}

function changeTable(text: string, row: Row, { at, test }: CaseChange): string {
  const { start, end, table } = row;
  if (!test || !table) return splice(text, start, end + 1);
  const { header, delimiter, headerEnd } = table;
  const fields = fieldsToWrite(test, at === undefined ? undefined : row.value);
  if (test.expect.every((call) => Object.keys(call).length === 1))
    fields.expect = test.expect.map(({ tool }) => tool).join(", ");
  const columns = header.map((name) => (name in fields ? name : (fieldNamed(name) ?? name)));
  const added = Object.keys(fields).filter((name) => name !== "id" && !columns.includes(name));
  // A space keeps a spreadsheet from taking a cell for a formula, and reading trims it.
  const cells = [...columns, ...added].map((name) =>
    asText(fields[name] ?? "").replace(/^[=+@-]/, " $&"),
  );
  const line = Papa.unparse([cells], { delimiter });
  const changed =
    at === undefined ? splice(text, end, end, `\n${line}`) : splice(text, start, end, line);
  return splice(changed, headerEnd, headerEnd, added.map((name) => delimiter + name).join(""));
}

/** Each value is written as JSON, which is YAML too and keeps every digit of a number. */
function yamlOf(fields: JsonObject, column: number): string {
  return Object.entries(fields)
    .map(([name, value]) => {
      const key = /^[a-z]\w*$/i.test(name) ? name : stringifyJson(name);
      return `${key}: ${stringifyJson(value)}`;
    })
    .join(`\n${" ".repeat(column)}`);
}

function changeDocument(text: string, rows: Row[], row: Row, { at, test }: CaseChange): string {
  const { start, end, within } = row;
  const before = text.slice(lineStart(text, start), start);
  if (!test) {
    const index = rows.indexOf(row);
    const [previous, next] = [rows[index - 1], rows[index + 1]];
    if (within !== "commas") return splice(text, lineStart(text, start), lineEnd(text, end) + 1);
    return next ? splice(text, start, next.start) : splice(text, previous?.end ?? start, end);
  }
  const fields = fieldsToWrite(test, at === undefined ? undefined : row.value);
  const written = text[start] === "{" ? stringifyJson(fields) : yamlOf(fields, before.length);
  if (at !== undefined) return splice(text, start, end, written);
  if (within === "commas") return splice(text, end, end, `,\n${before.match(/^\s*/)}${written}`);
  const opening = within === "documents" ? "---\n" : within === "dashes" ? before : "";
  return splice(text, lineEnd(text, end), lineEnd(text, end), `\n${opening}${written}`);
}

function rowsOfCases(file: SourceFile): Row[] {
  return rowsOf(file).filter(({ value, isBesideCases }) => !isBesideCases && !isBfclAnswer(value));
}

/**
 * The file's text with the changes, in the form that it has. All else in it stays as it was typed.
 * It throws if the new text would not be read back as these cases.
 */
export function withCasesChanged(file: SourceFile, changes: CaseChange[]): string {
  const { path } = file;
  if (isWorkbook(path) || isPromptfoo(file))
    throw new InputError(
      "Whetstone only reads such a file. Change the cases there, or export them.",
    );
  const rows = rowsOfCases(file);
  if (rows.some(({ value }) => isObject(value) && isBfclCase(value)))
    throw new InputError("It is a data set of BFCL, which is not written to.");
  const wanted: (Case | undefined)[] = readCases([file]).cases;
  let text = normalized(file.text);
  // Additions first and then from the end, so that positions stay valid.
  const place = ({ at }: CaseChange): number => at ?? rows.length;
  for (const change of changes.toSorted((a, b) => place(b) - place(a))) {
    const now = rowsOfCases({ path, text });
    const row = now.at(change.at ?? -1);
    if (!row) continue;
    text = row.table ? changeTable(text, row, change) : changeDocument(text, now, row, change);
    wanted[change.at ?? wanted.length] = change.test;
  }
  const meaningOf = (cases: (Case | undefined)[]): string =>
    canonicalJson(
      cases.flatMap((test) =>
        test
          ? [[test.prompt.trim(), test.expect, test.followUps ?? [], test.rubric?.trim() ?? ""]]
          : [],
      ) as Json,
    );
  if (meaningOf(readCases([{ path, text }]).cases) !== meaningOf(wanted))
    throw new InputError("Its form cannot hold this case. JSON Lines and YAML can.");
  const bom = file.text.startsWith("\ufeff") ? "\ufeff" : "";
  return bom + (file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}
