import type { Edit } from "./edit";

/** The id of the tool that an edit changes or makes. */
export function subjectOf(edit: Edit): string {
  return edit.kind === "merge" ? edit.name : edit.toolId;
}

/** What a person pastes into their code to make the edit by hand. */
export function textToPaste(edit: Edit): string | undefined {
  if (edit.kind === "rename") return edit.name;
  return "text" in edit ? edit.text : undefined;
}

/** Whether an edit changes or merges one of these tools. */
export function isEditOf(edit: Edit, toolIds: Set<string>): boolean {
  return (edit.kind === "merge" ? edit.branches : [edit]).some(({ toolId }) => toolIds.has(toolId));
}
