import type { Edit } from "@/lib/domain/edit";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { canonicalJson, stringifyJson } from "@/lib/utils/json";
import { withIdsFollowed } from "./follow-edits";
import { propertiesOf } from "./walk";

type Rename = Extract<Edit, { kind: "rename" }>;

function hasSameSchema(a: ToolSpec, b: ToolSpec): boolean {
  return canonicalJson(a.inputSchema) === canonicalJson(b.inputSchema);
}

/** Tests for being one tool under two names, from the surest to the least sure. */
const LIKENESSES: ((a: ToolSpec, b: ToolSpec) => boolean)[] = [
  (a, b) => a.description === b.description && hasSameSchema(a, b) && a.place.line === b.place.line,
  (a, b) => a.description === b.description && hasSameSchema(a, b),
  (a, b) => a.description === b.description && a.description !== "",
  (a, b) => hasSameSchema(a, b) && Object.keys(propertiesOf(a.inputSchema)).length > 0,
];

/** Pairs each tool that is gone with the one new tool of its source that is like it. */
export function renamesBetween(gone: ToolSpec[], added: ToolSpec[]): Rename[] {
  const renames = new Map<string, Rename>();
  let unpaired = added;
  for (const isLike of LIKENESSES) {
    for (const old of gone.filter(({ id }) => !renames.has(id))) {
      const [only, other] = unpaired.filter(
        (tool) => tool.place.sourceId === old.place.sourceId && isLike(old, tool),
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
  const followed = withIdsFollowed(project, renames);
  const textOf = (one: Project): string => stringifyJson({ ...one, sources: [] });
  return textOf(followed) === textOf(project) ? project : followed;
}
