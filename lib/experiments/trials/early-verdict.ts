import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { StoredTrial } from "@/lib/store/experiments/insert-experiment";
import { resultsOf } from "../results/results";
import { trialAt } from "./trial-run";

/** Each look reads every trial, so looks come at least this share of the finished trials apart. */
const LOOK_SPACING = 0.04;

/** Call it after each trial. It says whether every comparison has its verdict, and the rest need not run. */
export function watchForVerdicts(
  design: ExperimentDesign,
  finishedTrials: () => Promise<StoredTrial[]>,
): () => Promise<boolean> {
  let untilNextLook = 0;
  return async () => {
    if (!design.plan.stopEarly || design.plan.arms.length < 2 || --untilNextLook > 0) return false;
    const trials = (await finishedTrials()).map((trial) => trialAt(design, trial));
    untilNextLook = trials.length * LOOK_SPACING;
    const { comparisons } = resultsOf(design, trials, []);
    return comparisons.every(({ verdict }) => verdict !== "inconclusive");
  };
}
