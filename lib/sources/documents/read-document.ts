import { LineCounter } from "yaml";
import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import type { Json } from "@/lib/domain/json";
import { withoutBom } from "@/lib/domain/pasted-text";
import type { Place, Problem, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { InputError } from "@/lib/utils/errors";
import { canonicalJson } from "@/lib/utils/json";
import { findEntries } from "./find-entries";
import { parseDocument, spanAt } from "./parse-document";
import { toolsOfProviders } from "./promptfoo-tools";
import { idsOf, readEntry } from "./read-entry";

/** The tools in a JSON, JSONC, JSON Lines or YAML file, in any provider's shape. */
export function readDocument(
  file: SourceFile,
  sourceId: string,
): { tools: ToolSpec[]; problems: Problem[] } {
  if (looksLikeServers(file.text) || looksLikeOpenApi(file.text)) {
    const message =
      "This is an OpenAPI document or a list of MCP servers. Remove it here, and bring it in with Paste or import.";
    return {
      tools: [],
      problems: [{ severity: "error", message, place: { sourceId, file: file.path } }],
    };
  }
  const { yaml, values, span, errors } = parseDocument(file);
  const placeOf = placesIn(file, sourceId);
  const tools: ToolSpec[] = [];
  // One typo causes several parser errors, and only the first one is useful.
  const problems: Problem[] = errors.slice(0, 1).map(({ offset, message }) => ({
    severity: "error",
    message: `Invalid ${yaml ? "YAML" : "JSON"}. ${message}.`,
    place: placeOf(offset),
  }));

  const entries = findEntries(values);
  const ids = idsOf(entries);
  for (const entry of entries) {
    const { start, end } = spanAt(span, entry.steps, true) ?? span;
    if (errors.some(({ offset }) => offset > start && offset <= end)) continue;
    const { name, tool, problem } = readEntry(entry);
    if (tool) tools.push({ id: ids.get(entry) ?? tool.name, ...tool, place: placeOf(start) });
    if (!problem || (errors.length > 0 && name === undefined)) continue;
    const cause = spanAt(span, [...entry.bodySteps, ...problem.steps], true) ?? span;
    const { severity, message } = problem;
    problems.push({ severity, message, ...(name && { tool: name }), place: placeOf(cause.start) });
  }
  const [used, ...others] = toolsOfProviders(values[0]) ?? [];
  const other = others.find(
    ({ list }) => canonicalJson(list) !== canonicalJson(used?.list ?? null),
  );
  if (other) {
    problems.push({
      severity: "warning",
      message: "Only the tools of the first provider that has any are read. These are left out.",
      place: placeOf((spanAt(span, ["0", ...other.steps], true) ?? span).start),
    });
  }
  return { tools, problems };
}

/** Parses a JSON or YAML file that holds one value rather than a list of tools. */
export function readValue(file: SourceFile): Json {
  const { yaml, values, errors } = parseDocument(file);
  if (!errors[0]) return values[0] ?? null;
  const { line } = placesIn(file, "")(errors[0].offset);
  throw new InputError(
    `${file.path} is not valid ${yaml ? "YAML" : "JSON"}: ${errors[0].message}, on line ${line}.`,
  );
}

export function placesIn({ path, text }: SourceFile, sourceId: string): (offset: number) => Place {
  const lines = new LineCounter();
  const start = text.length - withoutBom(text).length;
  lines.addNewLine(start);
  for (const match of text.matchAll(/\r\n?|\n/g)) lines.addNewLine(match.index + match[0].length);
  return (offset) => {
    const { line, col } = lines.linePos(Math.max(offset, start));
    return { sourceId, file: path, line, column: col };
  };
}
