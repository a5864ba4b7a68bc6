import type { ShownAnalysis } from "@/components/project/shown-analysis";
import type { Edit } from "@/lib/domain/edit";
import type { Finding } from "@/lib/domain/finding";
import type { Place, Problem } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { applyEdits } from "@/lib/schema/edits";
import { groupByEach } from "@/lib/utils/collections";

export type ToolRow = {
  id: string;
  name: string;
  place: Place;
  /** After the edits. A broken tool has none. */
  tool?: ToolSpec;
  disabled: boolean;
  held: boolean;
  edits: Edit[];
  findings: Finding[];
  problems: Problem[];
};

function isAfter(a: Place, b: Place): boolean {
  return a.sourceId === b.sourceId && a.file === b.file && (a.line ?? 0) > (b.line ?? 0);
}

/** Every tool in the order of its source, or of an edit: working, disabled or broken. Merged ones share a row. */
export function toolRows(analysis: ShownAnalysis, allEdits: Edit[]): ToolRow[] {
  const edits = groupByEach(allEdits, (edit) =>
    "toolId" in edit ? [edit.toolId] : edit.kind === "merge" ? [edit.name] : [],
  );
  const findings = groupByEach(analysis.findings, ({ tools }) => tools);
  const problems = groupByEach(analysis.problems, ({ tool }) => (tool ? [tool] : []));
  const offered = groupByEach(analysis.edited, originalIdsOf);
  const held = new Set(analysis.held);

  const rowOf = (id: string, place: Place): ToolRow => ({
    id,
    name: id,
    place,
    disabled: false,
    held: held.has(id),
    edits: edits.get(id) ?? [],
    findings: findings.get(id) ?? [],
    problems: problems.get(id) ?? [],
  });

  const loaded = new Map<string, ToolRow>();
  for (const original of analysis.tools) {
    const [edited] = offered.get(original.id) ?? [];
    const kept = (edits.get(original.id) ?? []).filter(({ kind }) => kind !== "disable");
    const tool = edited ?? applyEdits([original], kept).tools[0] ?? original;
    loaded.set(tool.id, {
      ...rowOf(tool.id, tool.place),
      name: tool.name,
      tool,
      disabled: !edited,
    });
  }

  const rows = [...loaded.values()];
  if (allEdits.some(({ kind }) => kind === "order")) {
    const places = new Map(analysis.edited.map(({ id }, at) => [id, at]));
    rows.sort((a, b) => (places.get(a.id) ?? places.size) - (places.get(b.id) ?? places.size));
  }
  for (const [id, [first]] of problems) {
    if (!first || loaded.has(id) || offered.has(id)) continue;
    const next = rows.findIndex(({ place }) => isAfter(place, first.place));
    rows.splice(next === -1 ? rows.length : next, 0, rowOf(id, first.place));
  }
  return rows;
}

export function selectedRow(rows: ToolRow[], id: string | undefined): ToolRow | undefined {
  return (
    rows.find((row) => row.id === id) ??
    rows.find(({ tool }) => tool?.merged?.branches.some((branch) => branch.tool.id === id)) ??
    rows[0]
  );
}

export function filterRows(rows: ToolRow[], filter: string): ToolRow[] {
  const words = filter.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean =>
    words.every((word) => text.toLowerCase().includes(word));
  return [
    ...rows.filter(({ name }) => matches(name)),
    ...rows.filter(
      ({ name, tool }) => !matches(name) && matches(`${name} ${tool?.description ?? ""}`),
    ),
  ];
}
