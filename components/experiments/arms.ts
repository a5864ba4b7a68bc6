import { BASELINE_COLOUR, seriesColour } from "@/components/charts/colours";
import type { ArmResults, Comparison, ExperimentView } from "@/lib/domain/experiment-results";
import { hasTwoModels } from "@/lib/experiments/results/verdict-words";

export type ShownArm = ArmResults & { index: number; label: string; colour: string };

function colourOf({ kind, plan }: ExperimentView, index: number): string {
  // The arms of this study are points on two curves, and each has its curve's colour.
  if (kind === "toolset-size") {
    return plan.arms[index]?.guards.shortlist.on ? seriesColour(0) : BASELINE_COLOUR;
  }
  if (plan.arms.length === 1) return seriesColour(0);
  return index === 0 ? BASELINE_COLOUR : seriesColour(index - 1);
}

export function armsOf(view: ExperimentView): ShownArm[] {
  return view.results.arms.map((arm, index) => ({
    ...arm,
    index,
    label: view.plan.arms[index]?.label ?? "",
    colour: colourOf(view, index),
  }));
}

/** What the details are about: an arm after its baseline, or the only arm. */
export type Focus = { comparison?: Comparison; pair: ShownArm[]; comparesModels?: boolean };

export function focusOf(view: ExperimentView, arm: string | null): Focus {
  const { comparisons } = view.results;
  const comparison = comparisons.find((each) => String(each.arm) === arm) ?? comparisons[0];
  const pair = armsOf(view).filter(
    ({ index }) => !comparison || index === comparison.baseline || index === comparison.arm,
  );
  return {
    comparison,
    pair,
    comparesModels: comparison && hasTwoModels(view.plan.arms, comparison),
  };
}
