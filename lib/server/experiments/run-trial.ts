import type { RunEnd } from "@/lib/agent/turn";
import { turnsOf } from "@/lib/domain/case-tools";
import type { RunEvent } from "@/lib/domain/event";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import type { ModelError, StepReply, StepRequest } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import type { BudgetKeeper } from "@/lib/experiments/budget/budget";
import type { AnswerCache, CachedModel } from "@/lib/experiments/cache/answer-cache";
import { grade } from "@/lib/experiments/grading/grade";
import { joinTurns } from "@/lib/experiments/grading/join-turns";
import { hasAnswered, type Judge, withRubricJudged } from "@/lib/experiments/grading/rubric";
import { textGeneratorOf } from "@/lib/experiments/text-generator";
import type { Backoff } from "@/lib/experiments/trials/backoff";
import type { TrialResult } from "@/lib/experiments/trials/run-trials";
import { type TrialPlace, trialRun } from "@/lib/experiments/trials/trial-run";
import { modelLabel } from "@/lib/models/providers";
import type { NewRun } from "@/lib/store/runs/run-writer";
import { startStopwatch } from "@/lib/utils/stopwatch";
import type { Runs } from "../runs/runs";
import type { Subject, SubjectInput, TrialLog } from "./subject";

export type ReadyArm = { setup: RunSetup; subject: Subject; backoff: Backoff };

export type ReadyJudge = CachedModel & { backoff: Backoff };

type TrialContext = {
  id: string;
  projectId: string;
  design: ExperimentDesign;
  runs: Pick<Runs, "openLog">;
  budget: BudgetKeeper;
  cache: AnswerCache;
  judge?: ReadyJudge;
  isCacheable: (place: TrialPlace) => boolean;
  signal: AbortSignal;
};

/** Gives one case to an arm's subject, within the budget, and grades each turn. */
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
  const signal = AbortSignal.any([context.signal, outOfBudget.signal]);
  const withCache: SubjectInput["withCache"] = (metered, cached) =>
    context.isCacheable(place)
      ? context.cache(metered, cached, { refreshes: design.plan.cache === false, onWait })
      : metered;
  const spent = { modelCalls: 0, costUsd: 0 };
  let error: ModelError | undefined;
  function count(reply: Pick<StepReply, "usage" | "error">): void {
    spent.modelCalls += 1;
    spent.costUsd += reply.usage.costUsd ?? 0;
    error = reply.error;
  }

  function judgeOf({ backoff, ...cached }: ReadyJudge): Judge {
    const { model, settings } = cached;
    const metered = backoff.pace(context.budget.limit(model, settings, { onRefusal }), () => {});
    const asked = withCache(metered, cached);
    async function step(request: StepRequest): Promise<StepReply> {
      const reply = await asked.step(request);
      count(reply);
      return reply;
    }
    return { label: modelLabel(settings), ask: textGeneratorOf({ step }, signal) };
  }

  const turns = turnsOf(place.test);
  const grades: Grade[] = [];
  const conversation: RunEvent[] = [];
  let runId = "";
  for await (const run of arm.subject({
    ...trialRun(design, arm.setup, place),
    ...{ projectId, test: place.test, openLog, withCache, signal },
    meter: (model, settings) =>
      arm.backoff.pace(context.budget.limit(model, settings, { onWait, onRefusal }), onWait),
  })) {
    runId = run.runId;
    for (const event of logs.splice(0).flat()) if (event.type === "step-end") count(event);
    const end = run.events.at(-1);
    const isCut = end?.type !== "run-end" || ["cancelled", "interrupted"].includes(end.status);
    if (budgetRefusal || isCut) return { ...spent, runId, budgetRefusal };

    const turn = turns[grades.length] ?? place.test;
    let graded = grade(turn, run);
    graded.durationMs = Math.max(0, Math.round((graded.durationMs - heldBackMs) * 10) / 10);
    conversation.push(...run.events);
    if (turn.rubric && !grades.some(({ standIns }) => standIns)) {
      const judge = context.judge && judgeOf(context.judge);
      try {
        graded = await withRubricJudged(graded, turn.rubric, conversation, judge);
      } catch (thrown) {
        if (signal.aborted) return { ...spent, runId, budgetRefusal };
        throw thrown;
      }
    }
    heldBackMs = 0;
    grades.push(graded);
    // A later turn takes for granted that this one ended well, and with an answer.
    const hasEndedBadly = graded.outage || (graded.failure && !graded.recovered);
    if (hasEndedBadly || !turns[grades.length] || !hasAnswered(run.events)) break;
  }
  return { ...spent, runId, grade: joinTurns(grades, turns.length), error };
}
