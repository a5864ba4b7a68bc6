import type { Case } from "@/lib/domain/case";
import type { Arm, Budget, ExperimentDesign, RerunBaseline } from "@/lib/domain/experiment";
import type { Json } from "@/lib/domain/json";
import { withServersOff } from "@/lib/domain/mcp-servers";
import { activeVariant } from "@/lib/domain/new-project";
import type { Source } from "@/lib/domain/source";
import type { ExperimentStore, StoredExperiment } from "@/lib/store/experiments/experiment-store";
import type { StoredTrial } from "@/lib/store/experiments/insert-experiment";
import { canonicalJson } from "@/lib/utils/json";
import type { Projects } from "../projects/projects";
import { designOf } from "./design";

type Parts = { experimentStore: ExperimentStore; projects: Pick<Projects, "require"> };

/** `cases` stand in place of the project's, for an estimate before they are saved. */
type RerunRequest = {
  projectId: string;
  against: RerunBaseline;
  budget?: Budget;
  agent?: boolean;
  cases?: Case[];
};

/** Equal for two arms if the trials of one can be reused for the other. */
function fingerprint(
  { plan, agentHash: _, ...design }: ExperimentDesign,
  { label: __, variant, ...arm }: Arm,
): string {
  return canonicalJson({ ...design, ...arm, edits: variant.edits, agent: !!plan.agent } as Json);
}

/** Earlier sources may reach only the servers that the project has on now, and trust them as it does. */
function withPresentServers(earlier: Source[], present: Source[]): Source[] {
  return withServersOff(earlier).map((source) => {
    const server = source.server && present.find(({ id }) => id === source.id)?.server;
    return server ? { ...source, server } : source;
  });
}

async function reusableTrials(
  store: ExperimentStore,
  last: StoredExperiment,
  design: ExperimentDesign,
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

/** The ids of a project's reruns, the latest first. */
export async function rerunsOf(parts: Parts, projectId: string): Promise<string[]> {
  return (await parts.experimentStore.list(projectId, ["rerun"])).map(({ id }) => id);
}

/**
 * A rerun has two arms: the baseline, then the active variant. An agent with no edits has one.
 * `reused` are the baseline's trials that the last rerun has run already.
 */
export async function prepareRerun(
  parts: Parts,
  { projectId, against, budget, agent, cases }: RerunRequest,
): Promise<{ design: ExperimentDesign; reused: StoredTrial[] }> {
  const { experimentStore: store, projects } = parts;
  const project = await projects.require(projectId);
  const [lastId] = await rerunsOf(parts, projectId);
  const last = lastId === undefined ? undefined : await store.get(lastId);
  const { model, guards, sources } = project;
  const faults = agent ? [] : project.faults;
  const variant = activeVariant(project);
  const now: Arm = { label: variant.name, variant, model, guards, faults, sources };
  // The agent's code may have changed since the last rerun, so both arms run as it is now.
  const previous = against === "previous" && !agent ? last?.design.plan.arms[1] : undefined;
  const baseline: Arm = previous
    ? {
        ...now,
        label: "Previous rerun",
        variant: previous.variant,
        sources: previous.sources && withPresentServers(previous.sources, sources),
      }
    : { ...now, label: "As written", variant: { id: "source", name: "As written", edits: [] } };
  const design = designOf(
    { ...project, cases: cases ?? project.cases },
    {
      name: "Rerun",
      kind: "rerun",
      arms: agent && variant.edits.length === 0 ? [baseline] : [baseline, now],
      budget,
      agent,
    },
  );
  // With nothing changed since a complete rerun, the user is asking again on purpose.
  const lastTested = last?.status === "completed" && last.design.plan.arms.at(-1);
  if (lastTested && fingerprint(last.design, lastTested) === fingerprint(design, now)) {
    design.plan.cache = false;
  }
  return {
    design,
    reused: last && !agent ? await reusableTrials(store, last, design, baseline) : [],
  };
}
