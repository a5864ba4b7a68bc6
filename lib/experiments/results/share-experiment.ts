import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import { type Mask, maskValue } from "@/lib/trace/share/mask";
import { pick, shareModel } from "@/lib/trace/share/share";

/** All that a link reveals of an experiment. As for a run, what is not named here stays private. */
export function shareExperiment(view: ExperimentView, mask: Mask): ExperimentView {
  const { plan, results } = view;
  const shared: ExperimentView = {
    ...pick(view, ["id", "name", "kind", "createdAt", "status", "reason", "progress"]),
    projectId: "",
    plan: {
      ...pick(plan, ["name", "kind", "repeats", "firstStep", "concurrency"]),
      ...pick(plan, ["budget", "allowWrites", "seed"]),
      arms: plan.arms.map((arm) => ({
        ...pick(arm, ["label", "guards", "faults", "toolCount"]),
        variant: { ...pick(arm.variant, ["id", "name"]), edits: [] },
        model: shareModel(arm.model),
      })),
    },
    results: {
      ...pick(results, ["arms", "comparisons"]),
      cases: results.cases.map((test) =>
        pick(test, ["id", "prompt", "group", "labelledBy", "expected", "arms"]),
      ),
    },
  };
  return maskValue(shared, mask);
}

export function shareTrial(trial: Trial, mask: Mask): Trial {
  return maskValue(pick(trial, ["arm", "caseId", "repeat", "runId", "grade"]), mask);
}
