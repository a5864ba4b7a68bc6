import type { Budget, Design, ExperimentStatus } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import type { ModelError } from "@/lib/domain/model";
import type { Standing, TrialQueue } from "@/lib/store/experiments/trial-queue";
import { plural } from "@/lib/utils/phrases";
import { type Place, placeOf } from "./trial-run";

/** No later trial would fare better. */
const HOPELESS: ModelError["kind"][] = ["auth", "quota", "not-found"];
const MOST_OUTAGES_IN_A_ROW = 20;
/** With `keepOrder`, an arm has this many trials in a row, since each change of arm empties a prompt cache. */
const TRIALS_A_TURN = 16;

export type Halt = { status: ExperimentStatus; reason: string };

/** A trial that was stopped has no grade, but what it spent still counts. */
export type Played = {
  runId: string;
  grade?: Grade;
  error?: ModelError;
  modelCalls: number;
  costUsd: number;
};

type Job = {
  design: Design;
  queue: TrialQueue;
  standing: Standing;
  signal: AbortSignal;
  play: (place: Place) => Promise<Played>;
};

function overBudget(
  { usd, modelCalls }: Budget,
  spent: Standing,
  underWay: number,
): string | undefined {
  if (usd !== undefined && spent.costUsd >= usd) return `The budget of $${usd} is spent.`;
  if (modelCalls === undefined || spent.modelCalls + underWay < modelCalls) return undefined;
  return `The budget of ${plural(modelCalls, "model call")} is spent.`;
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
  let underWay = 0;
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

  async function lane(): Promise<void> {
    for (;;) {
      const position = await next();
      if (position === undefined || halt || hasFailed || signal.aborted) return;
      if (standing.status !== "running") return;
      const reason = overBudget(standing.budget, standing, underWay);
      if (reason) {
        halt = { status: "budget", reason };
        return;
      }
      const place = placeOf(design, position);
      underWay += 1;
      const played = await play(place);
      standing = await queue.finish({ position, ...played });
      underWay -= 1;
      watchProvider(place.arm, played);
    }
  }

  const lanes = Array.from({ length: concurrency }, () =>
    lane().catch((error: unknown) => {
      hasFailed = true;
      throw error;
    }),
  );
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return halt;
}
