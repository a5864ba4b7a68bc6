import { activeVariant } from "@/lib/domain/new-project";
import type { ProjectState } from "./create-project-store";

/** Whether a question is on screen that has not been asked with the edits as they are now. */
export function hasUntriedEdits({ project, tryAgain, triedEdits }: ProjectState): boolean {
  const { edits } = activeVariant(project);
  return tryAgain !== undefined && edits.length > 0 && edits !== triedEdits;
}
