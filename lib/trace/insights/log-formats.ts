import Papa from "papaparse";
import type { LoggedCall } from "@/lib/domain/insights";
import type { Json } from "@/lib/domain/json";
import { BOM } from "@/lib/domain/pasted-text";
import { asText, stringifyJson } from "@/lib/utils/json";

const COLUMNS = [
  ...(["time", "run", "seq", "origin", "model", "variant", "tool", "name", "outcome"] as const),
  ...(["attempts", "latencyMs", "mock", "injected", "fields", "reaction", "arguments"] as const),
  ...(["result", "resultLength"] as const),
];

/** Each column's name and value. What is not known is null. */
function cellsOf(call: LoggedCall): [string, Json][] {
  const latencyMs = call.latencyMs && Number(call.latencyMs.toFixed(2));
  const row = { ...call, time: new Date(call.at).toISOString(), run: call.runId, latencyMs };
  return COLUMNS.map((name) => [name, row[name] ?? null]);
}

/** The library's own pattern misses text of several lines, and spreadsheets skip leading space. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

const csvLine = (cells: unknown[]): string =>
  `${Papa.unparse([cells], { escapeFormulae: FORMULA })}\r\n`;

export const LOG_FORMATS = {
  jsonl: {
    type: "application/jsonl",
    head: "",
    line: (call: LoggedCall): string => `${stringifyJson(Object.fromEntries(cellsOf(call)))}\n`,
  },
  csv: {
    type: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel does not read it as UTF-8.
    head: BOM + csvLine(COLUMNS),
    line: (call: LoggedCall): string =>
      csvLine(cellsOf(call).map(([, cell]) => (cell instanceof Object ? asText(cell) : cell))),
  },
};
