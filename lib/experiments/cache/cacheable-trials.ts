import { isDeepStrictEqual } from "node:util";
import type { Case } from "@/lib/domain/case";
import type { Arm, ExperimentDesign } from "@/lib/domain/experiment";
import { groupBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import type { TrialPlace } from "../trials/trial-run";

function questionOf({ prompt, history, afterPrompt, system, tools, results }: Case): string {
  return stringifyJson([prompt, history, afterPrompt, system, tools, results]);
}

/**
 * Says which trials may use the answer cache. A repeat may not: a later repeat of the plan, a case
 * that is in the list again, or an arm that is the same as an earlier one.
 */
export function cacheableTrials(design: ExperimentDesign): (place: TrialPlace) => boolean {
  const { plan, cases } = design;
  const firstAsked = new Set([...groupBy(cases, questionOf).values()].map(([first]) => first));
  const conditions = plan.arms.map(
    ({ label: _, variant, sources = design.sources, ...arm }: Arm) => [arm, variant.edits, sources],
  );
  const isCacheable = plan.arms.map(
    ({ guards }, arm) =>
      // A cached answer costs nothing, so the run would not reach a limit that it reaches live.
      guards.limits.costUsd === undefined &&
      conditions.findIndex((each) => isDeepStrictEqual(each, conditions[arm])) === arm,
  );
  return ({ arm, test, repeat }) => repeat === 0 && firstAsked.has(test) && !!isCacheable[arm];
}
