import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import { allow, each, fields, listOf, whole } from "@/lib/trace/share/allow-list";
import { type Mask, maskValue } from "@/lib/trace/share/mask";
import { shareFault, shareGuards, shareModel } from "@/lib/trace/share/share-setup";

/** All that a link reveals of an experiment. Its progress and results, which are figures, go whole. */
export function shareExperiment(view: ExperimentView, mask: Mask): ExperimentView {
  const shared = allow(view, {
    id: "keep",
    projectId: () => "",
    name: "keep",
    kind: "keep",
    createdAt: "keep",
    status: "keep",
    reason: "keep",
    progress: whole,
    plan: fields({
      name: "keep",
      kind: "keep",
      agent: "keep",
      repeats: "keep",
      firstStep: "keep",
      keepOrder: "keep",
      cache: "keep",
      stopEarly: "keep",
      concurrency: "keep",
      budget: whole,
      allowWrites: "keep",
      seed: "keep",
      arms: listOf({
        label: "keep",
        variant: fields({ id: "keep", name: "keep", edits: () => [] }),
        model: shareModel,
        guards: shareGuards,
        faults: each(shareFault),
        toolCount: "keep",
      }),
    }),
    results: fields({
      arms: whole,
      comparisons: whole,
      cases: listOf({
        id: "keep",
        prompt: "keep",
        group: "keep",
        labelledBy: "keep",
        expected: "keep",
        arms: whole,
      }),
    }),
  });
  return maskValue(shared, mask);
}

export function shareTrial(trial: Trial, mask: Mask): Trial {
  const shared = allow(trial, {
    arm: "keep",
    caseId: "keep",
    repeat: "keep",
    runId: "keep",
    grade: whole,
  });
  return maskValue(shared, mask);
}
