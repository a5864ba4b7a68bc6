import type { Edit } from "@/lib/domain/edit";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { canonicalJson, stringifyJson } from "@/lib/utils/json";
import { withToolIdsUpdated } from "./follow-edits";
import { propertiesOf } from "./walk";

type Rename = Extract<Edit, { kind: "rename" }>;

function hasSameSchema(a: ToolSpec, b: ToolSpec): boolean {
  return canonicalJson(a.inputSchema) === canonicalJson(b.inputSchema);
}

/** Signs that two tools are the same tool renamed, the most reliable first. */
const SAME_TOOL_TESTS: ((a: ToolSpec, b: ToolSpec) => boolean)[] = [
  (a, b) => a.description === b.description && hasSameSchema(a, b) && a.place.line === b.place.line,
  (a, b) => a.description === b.description && hasSameSchema(a, b),
  (a, b) => a.description === b.description && a.description !== "",
  (a, b) => hasSameSchema(a, b) && Object.keys(propertiesOf(a.inputSchema)).length > 0,
];

/** Pairs each removed tool with a new tool of the same source, if exactly one matches. */
export function renamesBetween(gone: ToolSpec[], added: ToolSpec[]): Rename[] {
  const renames = new Map<string, Rename>();
  let unpaired = added;
  for (const isSameTool of SAME_TOOL_TESTS) {
    for (const old of gone.filter(({ id }) => !renames.has(id))) {
      const [only, other] = unpaired.filter(
        (tool) => tool.place.sourceId === old.place.sourceId && isSameTool(old, tool),
      );
      if (only && !other) renames.set(old.id, { kind: "rename", toolId: old.id, name: only.id });
    }
    const paired = new Set([...renames.values()].map(({ name }) => name));
    unpaired = added.filter(({ id }) => !paired.has(id));
  }
  return [...renames.values()];
}

/** The tools of the first list that the second lacks. */
export function toolsNotIn(tools: ToolSpec[], others: ToolSpec[]): ToolSpec[] {
  const ids = new Set(others.map(({ id }) => id));
  return tools.filter(({ id }) => !ids.has(id));
}

/** Moves settings, edits and cases to the tools' new names. With nothing to move, it is the same project. */
export function withSourceRenames(project: Project, renames: Rename[]): Project {
  if (renames.length === 0) return project;
  const updated = withToolIdsUpdated(project, renames);
  const textOf = (one: Project): string => stringifyJson({ ...one, sources: [] });
  return textOf(updated) === textOf(project) ? project : updated;
}
