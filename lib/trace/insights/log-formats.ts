import Papa from "papaparse";
import type { LoggedCall } from "@/lib/domain/insights";
import type { Json } from "@/lib/domain/json";
import { BOM } from "@/lib/domain/pasted-text";
import { asText, stringifyJson } from "@/lib/utils/json";

/** What is not known is null. */
const COLUMNS: Record<string, (call: LoggedCall) => Json | undefined> = {
  time: ({ at }) => new Date(at).toISOString(),
  run: ({ runId }) => runId,
  seq: ({ seq }) => seq,
  origin: ({ origin }) => origin,
  model: ({ model }) => model,
  variant: ({ variant }) => variant,
  tool: ({ tool }) => tool,
  name: ({ name }) => name,
  outcome: ({ outcome }) => outcome,
  attempts: ({ attempts }) => attempts,
  latencyMs: ({ latencyMs }) => latencyMs && Number(latencyMs.toFixed(2)),
  mock: ({ mock }) => mock,
  injected: ({ injected }) => injected,
  fields: ({ fields }) => fields,
  reaction: ({ reaction }) => reaction,
  arguments: (call) => call.arguments,
  result: ({ result }) => result,
  resultLength: ({ resultLength }) => resultLength,
};

/** The library's own pattern misses text of several lines, and spreadsheets skip leading space. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

const csvLine = (cells: unknown[]): string =>
  `${Papa.unparse([cells], { escapeFormulae: FORMULA })}\r\n`;

export const LOG_FORMATS = {
  jsonl: {
    type: "application/jsonl",
    head: "",
    line(call: LoggedCall): string {
      const entries = Object.entries(COLUMNS).map(([name, read]) => [name, read(call) ?? null]);
      return `${stringifyJson(Object.fromEntries(entries))}\n`;
    },
  },
  csv: {
    type: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel does not read it as UTF-8.
    head: BOM + csvLine(Object.keys(COLUMNS)),
    line: (call: LoggedCall): string =>
      csvLine(
        Object.values(COLUMNS).map((read) => {
          const value = read(call) ?? "";
          return typeof value === "object" ? asText(value) : value;
        }),
      ),
  },
};
