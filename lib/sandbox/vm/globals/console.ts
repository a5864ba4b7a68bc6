import { stringifyJson } from "@/lib/utils/json";
import type { LogLevel } from "../../protocol";
import { send } from "../host";
import { limitedLine } from "../log-limits";
import { toJson } from "../to-json";

let lines = 0;

export function resetConsole(): void {
  lines = 0;
}

function show(value: unknown): string {
  const isData = typeof value === "object" && !(value instanceof Error);
  return isData ? stringifyJson(toJson(value)) : String(value);
}

function format([first, ...rest]: unknown[]): string {
  const opening =
    typeof first === "string"
      ? first.replace(/%[sdifjoO]/g, (mark) => (rest.length > 0 ? show(rest.shift()) : mark))
      : show(first);
  return [opening, ...rest.map(show)].join(" ");
}

function logger(level: LogLevel): (...values: unknown[]) => void {
  return (...values) => {
    const text = limitedLine(++lines, () => format(values.length > 0 ? values : [""]));
    if (text !== undefined) send({ type: "log", level, text });
  };
}

const LOGGING = ["log", "info", "debug", "trace", "dir", "table", "group"];
const SILENT = ["groupEnd", "time", "timeEnd", "count", "assert", "clear"];

export const console = {
  ...Object.fromEntries(LOGGING.map((name) => [name, logger("log")])),
  ...Object.fromEntries(SILENT.map((name) => [name, () => {}])),
  warn: logger("warn"),
  error: logger("error"),
};
