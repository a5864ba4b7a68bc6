import type { Edit } from "./edit";

/** The id of the tool that an edit changes or makes. */
export function subjectOf(edit: Edit): string {
  return edit.kind === "merge" ? edit.name : edit.toolId;
}
