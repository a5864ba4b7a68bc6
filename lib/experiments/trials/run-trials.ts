import type { ExperimentDesign, ExperimentStatus, Spending } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { passedLimit } from "@/lib/domain/ledger";
import type { ModelError } from "@/lib/domain/model";
import type { ExperimentState, TrialQueue } from "@/lib/store/experiments/trial-queue";
import { outageSubject } from "../results/verdict-words";
import { placeOf, type TrialPlace } from "./trial-run";

/** After one of these errors, every later trial would fail too. */
const FATAL_ERRORS: ModelError["kind"][] = ["auth", "quota", "not-found"];
const MOST_OUTAGES_IN_A_ROW = 20;

export type EarlyStop = { status: ExperimentStatus; reason?: string };

/** A trial that was cut short has no grade. */
export type TrialResult = Spending & {
  runId: string;
  grade?: Grade;
  error?: ModelError;
  /** Why the budget refused one of its model calls, if it did. */
  budgetRefusal?: string;
};

type TrialJob = {
  design: ExperimentDesign;
  queue: TrialQueue;
  state: ExperimentState;
  signal: AbortSignal;
  runTrial: (place: TrialPlace) => Promise<TrialResult>;
  /** Asked after each trial: whether the rest need not run. */
  isSettled: () => Promise<boolean>;
};

function hasRoomFor(
  trials: number,
  each: Spending,
  { budget, ...spent }: ExperimentState,
): boolean {
  const more = { modelCalls: trials * each.modelCalls, costUsd: trials * each.costUsd };
  return !passedLimit(budget, spent, more);
}

/**
 * Runs trials until none is left to claim, and says why if the experiment must stop early.
 * A lane stores each result before it takes the next trial, so a crash repeats only those under way.
 */
export async function runTrials(job: TrialJob): Promise<EarlyStop | undefined> {
  const { design, queue, signal, runTrial } = job;
  const { concurrency, arms } = design.plan;
  const claimed: number[] = [];
  const outagesInARow = arms.map(() => 0);
  let { state } = job;
  let claiming: Promise<number> | undefined;
  const costliest: Spending = { modelCalls: design.plan.firstStep ? 1 : 2, costUsd: 0 };
  let earlyStop: EarlyStop | undefined;
  let hasFailed = false;

  async function next(): Promise<number | undefined> {
    while (claimed.length === 0) {
      claiming ??= queue.claim(concurrency * 2).then((positions) => {
        claiming = undefined;
        claimed.push(...positions);
        return positions.length;
      });
      if ((await claiming) === 0) return undefined;
    }
    return claimed.shift();
  }

  function watchProvider(arm: number, { grade, error }: TrialResult): void {
    const inARow = grade?.outage ? (outagesInARow[arm] ?? 0) + 1 : 0;
    outagesInARow[arm] = inARow;
    const isFatal = error !== undefined && FATAL_ERRORS.includes(error.kind);
    if (inARow < (isFatal ? 1 : MOST_OUTAGES_IN_A_ROW)) return;
    const often = isFatal ? "" : ` ${inARow} times in a row`;
    earlyStop ??= {
      status: "failed",
      reason: `${outageSubject(design.plan)} failed${often}. ${grade?.reason ?? ""}`,
    };
  }

  /** Returns whether to continue. */
  async function runNextTrial(): Promise<boolean> {
    const position = await next();
    if (position === undefined || earlyStop || hasFailed || signal.aborted) return false;
    if (state.status !== "running") return false;
    const place = placeOf(design, position);
    const result = await runTrial(place);
    if (result.budgetRefusal) earlyStop ??= { status: "budget", reason: result.budgetRefusal };
    state = await queue.finish({ position, ...result });
    costliest.modelCalls = Math.max(costliest.modelCalls, result.modelCalls);
    costliest.costUsd = Math.max(costliest.costUsd, result.costUsd);
    watchProvider(place.arm, result);
    if (!earlyStop && (await job.isSettled())) earlyStop ??= { status: "completed" };
    return true;
  }

  /**
   * A lane runs one trial at a time. Lanes close as the budget runs low, so that it is spent on
   * complete trials.
   */
  async function lane(index: number): Promise<void> {
    while (index === 0 || hasRoomFor(index + 1, costliest, state)) {
      if (!(await runNextTrial())) return;
    }
  }

  // The first trial shows what one costs, and so how many lanes a budget in dollars has room for.
  if (state.budget.usd !== undefined) await runNextTrial();
  const lanes = Array.from({ length: concurrency }, (_, index) =>
    lane(index).catch((error: unknown) => {
      hasFailed = true;
      throw error;
    }),
  );
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return earlyStop;
}
