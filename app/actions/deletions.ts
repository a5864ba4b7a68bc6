"use server";

import { attempt } from "@/app/whetstone";
import type { Deletion, RunChoice } from "@/lib/domain/insights";
import type { Result } from "@/lib/utils/result";

export async function previewDeletion(
  projectId: string,
  choice: RunChoice,
): Promise<Result<Deletion>> {
  return attempt(({ deletions }) => deletions.preview(projectId, choice));
}

/** Gives the number of runs that went. */
export async function deleteRuns(
  projectId: string,
  choice: RunChoice,
  agreed: number,
): Promise<Result<number>> {
  return attempt(({ deletions }) => deletions.remove(projectId, choice, agreed));
}
