import type { Design, ExperimentStatus, Spending } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { passedLimit } from "@/lib/domain/ledger";
import type { ModelError } from "@/lib/domain/model";
import type { Standing, TrialQueue } from "@/lib/store/experiments/trial-queue";
import { type Place, placeOf } from "./trial-run";

/** No later trial would fare better. */
const HOPELESS: ModelError["kind"][] = ["auth", "quota", "not-found"];
const MOST_OUTAGES_IN_A_ROW = 20;
/** With `keepOrder`, an arm has this many trials in a row, since each change of arm empties a prompt cache. */
const TRIALS_A_TURN = 16;

export type Halt = { status: ExperimentStatus; reason: string };

/** A trial that was cut short has no grade. */
export type Played = Spending & {
  runId: string;
  grade?: Grade;
  error?: ModelError;
  /** Why the budget refused one of its model calls, if it did. */
  budgetRefusal?: string;
};

type Job = {
  design: Design;
  queue: TrialQueue;
  standing: Standing;
  signal: AbortSignal;
  play: (place: Place) => Promise<Played>;
};

function hasRoomFor(trials: number, each: Spending, { budget, ...spent }: Standing): boolean {
  const more = { modelCalls: trials * each.modelCalls, costUsd: trials * each.costUsd };
  return !passedLimit(budget, spent, more);
}

/**
 * Runs trials until none is left to claim, and says why if the experiment must halt.
 * A lane stores each result before it takes the next trial, so a crash repeats only those under way.
 */
export async function work(job: Job): Promise<Halt | undefined> {
  const { design, queue, signal, play } = job;
  const { concurrency, arms, keepOrder } = design.plan;
  const claimed: number[] = [];
  const outagesInARow = arms.map(() => 0);
  let { standing } = job;
  let claiming: Promise<number> | undefined;
  const costliest: Spending = { modelCalls: design.plan.firstStep ? 1 : 2, costUsd: 0 };
  let halt: Halt | undefined;
  let hasFailed = false;

  async function claim(): Promise<number[]> {
    // A budget could run out in the middle of a turn, and leave its cases without their pairs.
    const hasBudget = (standing.budget.usd ?? standing.budget.modelCalls) !== undefined;
    if (!keepOrder || hasBudget) return queue.claim(concurrency * 2);
    const positions = await queue.claim(Math.max(concurrency * 2, TRIALS_A_TURN * arms.length));
    return positions.sort((a, b) => placeOf(design, a).arm - placeOf(design, b).arm);
  }

  async function next(): Promise<number | undefined> {
    while (claimed.length === 0) {
      claiming ??= claim().then((positions) => {
        claiming = undefined;
        claimed.push(...positions);
        return positions.length;
      });
      if ((await claiming) === 0) return undefined;
    }
    return claimed.shift();
  }

  function watchProvider(arm: number, { grade, error }: Played): void {
    const inARow = grade?.outage ? (outagesInARow[arm] ?? 0) + 1 : 0;
    outagesInARow[arm] = inARow;
    const isHopeless = error !== undefined && HOPELESS.includes(error.kind);
    if (inARow < (isHopeless ? 1 : MOST_OUTAGES_IN_A_ROW)) return;
    const often = isHopeless ? "" : ` ${inARow} times in a row`;
    halt ??= { status: "failed", reason: `The provider failed${often}. ${grade?.reason ?? ""}` };
  }

  /** Says whether to go on. */
  async function runNextTrial(): Promise<boolean> {
    const position = await next();
    if (position === undefined || halt || hasFailed || signal.aborted) return false;
    if (standing.status !== "running") return false;
    const place = placeOf(design, position);
    const played = await play(place);
    if (played.budgetRefusal) halt ??= { status: "budget", reason: played.budgetRefusal };
    standing = await queue.finish({ position, ...played });
    costliest.modelCalls = Math.max(costliest.modelCalls, played.modelCalls);
    costliest.costUsd = Math.max(costliest.costUsd, played.costUsd);
    watchProvider(place.arm, played);
    return true;
  }

  /** Lanes close as the budget runs low, so that the rest goes to whole trials, not to many halves. */
  async function lane(index: number): Promise<void> {
    while (index === 0 || hasRoomFor(index + 1, costliest, standing)) {
      if (!(await runNextTrial())) return;
    }
  }

  // The first trial shows what one costs, and so how many lanes a budget in dollars has room for.
  if (standing.budget.usd !== undefined) await runNextTrial();
  const lanes = Array.from({ length: concurrency }, (_, index) =>
    lane(index).catch((error: unknown) => {
      hasFailed = true;
      throw error;
    }),
  );
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return halt;
}
