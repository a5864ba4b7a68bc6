import type { TrialFilter } from "@/lib/domain/experiment-results";

/** From the query. A value that no trial has matches none. */
export function trialFilterOf(request: Request): TrialFilter {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  const { arm, caseId, expected, called, failure } = Object.fromEntries(given);
  return {
    arm: arm === undefined ? undefined : Number(arm),
    caseId,
    expected,
    called,
    failure: failure as TrialFilter["failure"],
  };
}
