import type { Case } from "@/lib/domain/case";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import { chunks } from "@/lib/store/database/chunks";
import { groupBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { isOrderReversed, trialCount } from "./trial-run";

type Grid = Pick<ExperimentDesign, "plan" | "cases">;

/** An arm has this many trials in a row, since each change of arm empties a prompt cache. */
const TRIALS_PER_BLOCK = 32;
/** A budget with fewer calls than this for each trial may well run out. */
const AMPLE_CALLS = 3;

/** If a budget ran out within a block, its cases would have results in only one arm. */
function blockSize(design: Grid): number {
  const { budget, firstStep, agent } = design.plan;
  const ample = trialCount(design) * (firstStep ? 1 : AMPLE_CALLS);
  const mayRunOut = budget.usd !== undefined || (budget.modelCalls ?? ample) < ample;
  return mayRunOut || agent ? 1 : TRIALS_PER_BLOCK;
}

/**
 * Every trial's position, in the order in which they run. Trials whose requests begin with the
 * same system prompt and tools run together, so that the provider's prompt cache works.
 */
export function scheduleOf(design: Grid): number[] {
  const { plan, cases } = design;
  const prefixOf = (test: Case): string =>
    plan.agent ? "" : stringifyJson([isOrderReversed(plan, test), test.system, test.tools]);
  const prefixes = groupBy([...cases.entries()], ([, test]) => prefixOf(test));
  const blocks = [...prefixes.values()].flatMap((same) => chunks(same, blockSize(design)));
  return Array.from({ length: plan.repeats }, (_, repeat) =>
    blocks.flatMap((block) =>
      plan.arms.flatMap((_, arm) =>
        block.map(([index]) => (repeat * cases.length + index) * plan.arms.length + arm),
      ),
    ),
  ).flat();
}
