import type { Case } from "@/lib/domain/case";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import { chunks } from "@/lib/store/database/chunks";
import { groupBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { clustered } from "../results/compare";
import { isOrderReversed, trialCount } from "./trial-run";

type Grid = Pick<ExperimentDesign, "plan" | "cases">;

/** An arm has this many cases in a row, since each change of arm empties a prompt cache. */
const CASES_PER_BLOCK = 32;
/** An experiment that may stop early can do so only once every arm has run a block. */
const GROUPS_PER_BLOCK = 6;
/** A budget with fewer calls than this for each trial may well run out. */
const AMPLE_CALLS = 3;

/** If a budget ran out within a block, its cases would have results in only one arm. */
function usesBlocks(design: Grid): boolean {
  const { budget, firstStep, agent } = design.plan;
  const ample = trialCount(design) * (firstStep ? 1 : AMPLE_CALLS);
  return !agent && budget.usd === undefined && (budget.modelCalls ?? ample) >= ample;
}

/** Equal for the cases, given by position, whose requests begin with the same system prompt and tools. */
function prefixOf({ plan, cases }: Grid, index: number): string {
  const test = cases[index] as Case;
  return plan.agent ? "" : stringifyJson([isOrderReversed(plan, test), test.system, test.tools]);
}

/**
 * For an experiment that may stop early: blocks of groups of cases. The order is drawn, since files
 * are often sorted by tool, and the first cases would then not stand for the rest.
 */
export function drawnBlocks({ plan, cases }: Grid): number[][][] {
  const groups = shuffled(
    clustered(cases, (index) => [index]),
    seededRandom(plan.seed, "schedule"),
  );
  const byOrder = groupBy(groups, ([first = 0]) => isOrderReversed(plan, cases[first] as Case));
  return [...byOrder.values()]
    .flatMap((same) => [...chunks(same, GROUPS_PER_BLOCK).entries()])
    .sort(([a], [b]) => a - b)
    .map(([, block]) => block);
}

/**
 * Every trial's position, in the order in which they run. Trials whose requests begin alike run
 * together, so that the provider's prompt cache works.
 */
export function scheduleOf(design: Grid): number[] {
  const { plan, cases } = design;
  const repeats = [...Array(plan.repeats).keys()];
  const size = usesBlocks(design) ? CASES_PER_BLOCK : 1;
  const trialsOf = (indexes: number[], ownRepeats: number[]): number[] =>
    [...groupBy(indexes, (index) => prefixOf(design, index)).values()]
      .flatMap((same) => chunks(same, size))
      .flatMap((block) =>
        plan.arms.flatMap((_, arm) =>
          ownRepeats.flatMap((repeat) =>
            block.map((index) => (repeat * cases.length + index) * plan.arms.length + arm),
          ),
        ),
      );
  return plan.stopEarly
    ? drawnBlocks(design).flatMap((groups) => trialsOf(groups.flat(), repeats))
    : repeats.flatMap((repeat) => trialsOf([...cases.keys()], [repeat]));
}
