import type { RunEnd } from "@/lib/agent/turn";
import type { RunEvent } from "@/lib/domain/event";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { RunSetup } from "@/lib/domain/run";
import type { BudgetKeeper } from "@/lib/experiments/budget/budget";
import type { AnswerCache } from "@/lib/experiments/cache/answer-cache";
import { grade } from "@/lib/experiments/grading/grade";
import type { Backoff } from "@/lib/experiments/trials/backoff";
import type { TrialResult } from "@/lib/experiments/trials/run-trials";
import { type TrialPlace, trialRun } from "@/lib/experiments/trials/trial-run";
import type { NewRun } from "@/lib/store/runs/run-writer";
import { startStopwatch } from "@/lib/utils/stopwatch";
import type { Runs } from "../runs/runs";
import type { Subject, TrialLog } from "./subject";

export type ReadyArm = { setup: RunSetup; subject: Subject; backoff: Backoff };

type TrialContext = {
  id: string;
  projectId: string;
  design: ExperimentDesign;
  runs: Pick<Runs, "openLog">;
  budget: BudgetKeeper;
  cache: AnswerCache;
  isCacheable: (place: TrialPlace) => boolean;
  signal: AbortSignal;
};

/** Gives one case to an arm's subject, within the budget, and grades what it did. */
export async function runTrial(
  context: TrialContext,
  arm: ReadyArm,
  place: TrialPlace,
): Promise<TrialResult> {
  const { projectId, design } = context;
  const experimentId = design.plan.kind === "question" ? undefined : context.id;
  const logs: RunEvent[][] = [];
  function openLog(run: NewRun, now = startStopwatch()): TrialLog {
    const stored = context.runs.openLog({ ...run, experimentId }, now);
    const events: RunEvent[] = [];
    logs.push(events);
    return {
      ...stored,
      events,
      emit(draft) {
        stored.emit(draft);
        if (draft.type !== "step-delta") events.push({ ...draft, seq: events.length, at: now() });
      },
    };
  }

  let heldBackMs = 0;
  const onWait = (ms: number): number => (heldBackMs += ms);
  let budgetRefusal: string | undefined;
  const outOfBudget = new AbortController();
  function onRefusal(reason: string): void {
    budgetRefusal = reason;
    outOfBudget.abort({ status: "interrupted", reason } satisfies RunEnd);
  }
  const { runId, ...run } = await arm.subject({
    ...trialRun(design, arm.setup, place),
    projectId,
    test: place.test,
    openLog,
    meter: (model, settings) =>
      arm.backoff.pace(context.budget.limit(model, settings, { onWait, onRefusal }), onWait),
    withCache: (metered, cached) =>
      context.isCacheable(place)
        ? context.cache(metered, cached, { refreshes: design.plan.cache === false, onWait })
        : metered,
    signal: AbortSignal.any([context.signal, outOfBudget.signal]),
  });

  const replies = logs.flat().filter((event) => event.type === "step-end");
  const spent = {
    runId,
    budgetRefusal,
    modelCalls: replies.length,
    costUsd: replies.reduce((total, { usage }) => total + (usage.costUsd ?? 0), 0),
  };
  if (budgetRefusal) return spent;
  const end = run.events.at(-1);
  if (end?.type !== "run-end" || end.status === "cancelled" || end.status === "interrupted")
    return spent;
  const graded = grade(place.test, run);
  const durationMs = Math.max(0, Math.round((graded.durationMs - heldBackMs) * 10) / 10);
  return { ...spent, grade: { ...graded, durationMs }, error: replies.at(-1)?.error };
}
