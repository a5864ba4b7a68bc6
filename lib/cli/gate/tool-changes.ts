import { structuredPatch } from "diff";
import type { ToolChange } from "@/lib/domain/gate-report";
import type { Json } from "@/lib/domain/json";
import type { Source } from "@/lib/domain/source";
import { ToolDefinition, type ToolSpec } from "@/lib/domain/tool";
import { canonicalJson, stringifyJson } from "@/lib/utils/json";
import { listed } from "@/lib/utils/phrases";

/** One side of a comparison. */
export type Side = { tools: ToolSpec[]; system: string; sources: Source[] };

const FIELD_LABELS: Record<string, string> = {
  inputSchema: "parameters",
  outputSchema: "result's schema",
};

function diffOf(before: string, after: string): string {
  const ended = (text: string): string => text && `${text}\n`;
  return structuredPatch("", "", ended(before), ended(after), "", "", { context: 2 })
    .hunks.map(({ lines }) => lines.map((line) => `${line[0]} ${line.slice(1)}`).join("\n"))
    .join("\n  …\n");
}

function changesOfTool(before: ToolSpec, after: ToolSpec): ToolChange[] {
  return ToolDefinition.keyof().options.flatMap((field) => {
    const values = [before[field], after[field]];
    if (new Set(values.map((value) => canonicalJson((value ?? null) as Json))).size === 1)
      return [];
    const [old = "", now = ""] = values.map((value = "") =>
      typeof value === "string" ? value : stringifyJson(value, 2),
    );
    const what = `${FIELD_LABELS[field] ?? field} changed`;
    return { subject: after.name, what, diff: diffOf(old, now) };
  });
}

function changedFiles(before: Side, after: Side): string[] {
  const filesOf = ({ sources }: Side) => sources.flatMap(({ files }) => files);
  const old = new Map(filesOf(before).map(({ path, text }) => [path, text]));
  return filesOf(after).flatMap(({ path, text }) => ((old.get(path) ?? text) === text ? [] : path));
}

export function changesBetween(before: Side, after: Side): ToolChange[] {
  const old = new Map(before.tools.map((tool) => [tool.id, tool]));
  const kept = new Set(after.tools.map(({ id }) => id));
  const ofTools = [
    ...after.tools.flatMap((tool) => {
      const was = old.get(tool.id);
      if (was) return changesOfTool(was, tool);
      return { subject: tool.name, what: "added", diff: diffOf("", tool.description) };
    }),
    ...before.tools
      .filter(({ id }) => !kept.has(id))
      .map(({ name }) => ({ subject: name, what: "removed" })),
  ];
  // A changed handler shows in no definition.
  const files =
    ofTools.length === 0 && before.system === after.system ? changedFiles(before, after) : [];
  const what = "changed, but no tool's name, description or schema did";
  return [
    ...ofTools,
    ...(files.length > 0 ? [{ subject: listed(files), what }] : []),
    ...(before.system === after.system
      ? []
      : [{ subject: "System prompt", what: "changed", diff: diffOf(before.system, after.system) }]),
  ];
}
