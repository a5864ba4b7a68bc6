import type { Against, Arm, Budget, Design, Estimate } from "@/lib/domain/experiment";
import type { Json } from "@/lib/domain/json";
import { withServersOff } from "@/lib/domain/mcp-servers";
import { activeVariant } from "@/lib/domain/new-project";
import type { Source } from "@/lib/domain/source";
import type { ExperimentStore, StoredExperiment } from "@/lib/store/experiments/experiment-store";
import type { StoredTrial } from "@/lib/store/experiments/insert-experiment";
import { canonicalJson } from "@/lib/utils/json";
import type { Projects } from "../projects/projects";
import { designOf } from "./design";
import type { Experiments, Started } from "./experiments";

/** The workbench's quick look at an edit. A project keeps only its latest. */
export type Reruns = {
  /** Two arms: the baseline, then the active variant. A baseline that has run already is not run again. */
  rerun: (projectId: string, against: Against, budget?: Budget) => Promise<Started>;
  estimateRerun: (projectId: string, against: Against, budget?: Budget) => Promise<Estimate>;
  lastRerun: (projectId: string) => Promise<string | undefined>;
};

/** The same for two arms whose trials could stand for each other. */
function fingerprint({ plan: _, ...design }: Design, { label: __, variant, ...arm }: Arm): string {
  return canonicalJson({ ...design, ...arm, edits: variant.edits } as Json);
}

/** Earlier sources may reach only the servers that the project has on now, and trust them as it does. */
function withPresentServers(earlier: Source[], present: Source[]): Source[] {
  return withServersOff(earlier).map((source) => {
    const server = source.server && present.find(({ id }) => id === source.id)?.server;
    return server ? { ...source, server } : source;
  });
}

export function createReruns(parts: {
  store: ExperimentStore;
  experiments: Experiments;
  projects: Pick<Projects, "require">;
}): Reruns {
  const { store, experiments, projects } = parts;

  async function reusable(
    last: StoredExperiment,
    design: Design,
    baseline: Arm,
  ): Promise<StoredTrial[]> {
    const wanted = fingerprint(design, baseline);
    const arm = last.design.plan.arms.findLastIndex(
      (each) => fingerprint(last.design, each) === wanted,
    );
    return (await store.trials(last.id))
      .filter(({ position, grade }) => position % 2 === arm && !grade.outage)
      .map((trial) => ({ ...trial, position: trial.position - arm }));
  }

  /** `taken` are the baseline's trials that the last rerun has run already. */
  async function prepare(
    projectId: string,
    against: Against,
    budget?: Budget,
  ): Promise<{ design: Design; taken: StoredTrial[] }> {
    const project = await projects.require(projectId);
    const lastId = await lastRerun(projectId);
    const last = lastId === undefined ? undefined : await store.get(lastId);
    const { model, guards, faults, sources } = project;
    const variant = activeVariant(project);
    const now: Arm = { label: variant.name, variant, model, guards, faults, sources };
    const previous = against === "previous" ? last?.design.plan.arms[1] : undefined;
    const baseline: Arm = previous
      ? {
          ...now,
          label: "Previous rerun",
          variant: previous.variant,
          sources: previous.sources && withPresentServers(previous.sources, sources),
        }
      : { ...now, label: "As written", variant: { id: "source", name: "As written", edits: [] } };
    const design = designOf(project, {
      name: "Rerun",
      kind: "rerun",
      arms: [baseline, now],
      budget,
    });
    return { design, taken: last ? await reusable(last, design, baseline) : [] };
  }

  async function lastRerun(projectId: string): Promise<string | undefined> {
    return (await store.list(projectId, ["rerun"]))[0]?.id;
  }

  return {
    lastRerun,

    async estimateRerun(projectId, against, budget) {
      const { design, taken } = await prepare(projectId, against, budget);
      return experiments.estimateDesign(design, taken);
    },

    async rerun(projectId, against, budget) {
      const earlier = await store.list(projectId, ["rerun"]);
      for (const { id } of earlier) await experiments.stop(id);
      const { design, taken } = await prepare(projectId, against, budget);
      const started = await experiments.launch(projectId, design, taken);
      for (const { id } of earlier) await store.remove(id);
      return started;
    },
  };
}
