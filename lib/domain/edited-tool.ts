import type { Edit, GivenEdit } from "./edit";

/** The id of the one tool that an edit changes or makes. An edit of the whole agent has none. */
export function subjectOf(edit: GivenEdit): string | undefined {
  if (edit.kind === "merge") return edit.name;
  return "toolId" in edit ? edit.toolId : undefined;
}

/** The ids of all tools that an edit names. */
export function toolIdsIn(edit: GivenEdit): string[] {
  if (edit.kind === "merge") return edit.branches.map(({ toolId }) => toolId);
  if (edit.kind === "order") return edit.toolIds;
  if (edit.kind === "shortlist") return Object.keys(edit.questions ?? {});
  return "toolId" in edit ? [edit.toolId] : [];
}

/** Whether it is a setting of the user's agent, which no patch of the tools can carry. */
export function needsCode(
  edit: GivenEdit,
): edit is Extract<Edit, { kind: "strict" | "shortlist" }> {
  return edit.kind === "strict" || edit.kind === "shortlist";
}

/** Whether an edit changes, merges or moves one of these tools. */
export function isEditOf(edit: Edit, toolIds: Set<string>): boolean {
  return !needsCode(edit) && toolIdsIn(edit).some((id) => toolIds.has(id));
}
