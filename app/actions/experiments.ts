"use server";

import { attempt } from "@/app/whetstone";
import type { Case } from "@/lib/domain/case";
import type { Against, Budget, PlanInput } from "@/lib/domain/experiment";
import type { Result } from "@/lib/utils/result";

type Started = Result<{ experimentId: string }>;

/** Runs the project as it was last saved. */
export async function startExperiment(projectId: string, plan: PlanInput): Promise<Started> {
  return attempt(({ experiments }) => experiments.start(projectId, plan));
}

export async function rerunCases(
  projectId: string,
  against: Against,
  budget?: Budget,
): Promise<Started> {
  return attempt(({ experiments }) => experiments.rerun(projectId, against, budget));
}

export async function stopExperiment(id: string): Promise<Result<void>> {
  return attempt(({ experiments }) => experiments.stop(id));
}

export async function resumeExperiment(id: string, budget?: Budget): Promise<Result<void>> {
  return attempt(({ experiments }) => experiments.resume(id, budget));
}

export async function removeExperiment(id: string): Promise<Result<void>> {
  return attempt(({ experiments }) => experiments.remove(id));
}

export async function caseFromRun(runId: string): Promise<Result<Case>> {
  return attempt(({ cases }) => cases.fromRun(runId));
}
