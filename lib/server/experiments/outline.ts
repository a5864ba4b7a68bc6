import { z } from "zod";
import { Comparison, type ExperimentView } from "@/lib/domain/experiment-results";
import type { OptimizationView } from "@/lib/domain/optimization";
import { modelLabel } from "@/lib/models/providers";
import { formatPercent } from "@/lib/trace/format";
import { listed, plural } from "@/lib/utils/phrases";

/** What tells an experiment from the others in a list. */
export const Outline = z.object({
  models: z.string(),
  /** Only where there is one comparison, and it has ended. */
  verdict: Comparison.shape.verdict.optional(),
  result: z.string().optional(),
});
type Outline = z.infer<typeof Outline>;

function resultOf(comparison: OptimizationView["comparison"]): Omit<Outline, "models"> {
  if (!comparison?.cases) return {};
  const { verdict, before, after, cases } = comparison;
  const rates = before && after && `${formatPercent(before.rate)} → ${formatPercent(after.rate)}`;
  return { verdict, result: [rates, plural(cases, "case")].filter(Boolean).join(" of ") };
}

export function outlineOfExperiment({ plan, status, results }: ExperimentView): Outline {
  const { arms, comparisons, cases } = results;
  const labels = listed([...new Set(plan.arms.map(({ model }) => modelLabel(model)))]);
  const models = plan.agent ? `Your agent, with ${labels}` : labels;
  if (status !== "completed") return { models };
  if (comparisons.length === 1) return { models, ...resultOf(comparisons[0]) };
  if (arms.length > 1)
    return { models, result: `${plural(arms.length, "arm")}, ${plural(cases.length, "case")}` };
  const passed = (arms[0]?.cases.passed ?? 0).toLocaleString("en");
  return { models, result: `${passed} of ${plural(cases.length, "case")} pass` };
}

export function outlineOfOptimization({ model, comparison }: OptimizationView): Outline {
  return { models: modelLabel(model), ...resultOf(comparison) };
}
