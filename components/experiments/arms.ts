import { BASELINE_COLOUR, seriesColour } from "@/components/charts/colours";
import type { ArmResults, Comparison, ExperimentView } from "@/lib/domain/experiment-results";

export type ShownArm = ArmResults & { index: number; label: string; colour: string };

export function armsOf({ plan, results }: ExperimentView): ShownArm[] {
  const hasBaseline = results.arms.length > 1;
  return results.arms.map((arm, index) => ({
    ...arm,
    index,
    label: plan.arms[index]?.label ?? "",
    colour:
      hasBaseline && index === 0 ? BASELINE_COLOUR : seriesColour(index - Number(hasBaseline)),
  }));
}

/** What the details are about: an arm after its baseline, or the only arm. */
export type Focus = { comparison?: Comparison; pair: ShownArm[] };

export function focusOf(view: ExperimentView, arm: string | null): Focus {
  const { comparisons } = view.results;
  const comparison = comparisons.find((each) => String(each.arm) === arm) ?? comparisons[0];
  const pair = armsOf(view).filter(
    ({ index }) => !comparison || index === comparison.baseline || index === comparison.arm,
  );
  return { comparison, pair };
}
