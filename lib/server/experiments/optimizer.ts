import type { Budget, ExperimentSummary } from "@/lib/domain/experiment";
import { onTopOf } from "@/lib/domain/ledger";
import type { Optimization, OptimizationView } from "@/lib/domain/optimization";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import type { PreparedOptimization } from "./prepare-optimization";
import {
  countExperiment,
  experimentsOf,
  type OptimizerParts,
  runOptimization,
} from "./run-optimization";

export type Optimizer = {
  /** If the same search was stopped, that one goes on, and may spend the budget on top of what it has spent. */
  start: (projectId: string, prepared: PreparedOptimization) => Promise<{ optimizationId: string }>;
  resume: (stopped: OptimizationView, prepared: PreparedOptimization) => Promise<void>;
  view: (id: string) => Promise<OptimizationView | undefined>;
  list: (projectId: string) => Promise<ExperimentSummary[]>;
  /** Waits for one that this process runs. */
  finished: (id: string) => Promise<OptimizationView | undefined>;
  stop: (id: string) => Promise<void>;
  /** With its experiments. Which cases it used is kept, so that their reuse is still flagged. */
  remove: (id: string) => Promise<void>;
  close: () => Promise<void>;
};

type Active = { state: Optimization; stopper: AbortController; ended: Promise<void> };

function summaryOf(view: OptimizationView): ExperimentSummary {
  const { id, projectId, createdAt, status, changes, edits } = view;
  const found = changes
    ? plural(changes.length, "change")
    : plural(edits.length, "new description");
  const name = `Optimizer${edits.length > 0 ? `: ${found}` : ""}`;
  return { id, projectId, createdAt, status, name, kind: "optimizer" };
}

function withBudget(prepared: PreparedOptimization, budget: Budget): PreparedOptimization {
  const { design, state } = prepared;
  const request = { ...prepared.request, budget };
  return {
    ...prepared,
    request,
    design: { ...design, plan: { ...design.plan, budget } },
    state: { ...state, journal: { ...state.journal, request } },
  };
}

export function createOptimizer(parts: OptimizerParts): Optimizer {
  const { store, experiments } = parts;
  const active = new Map<string, Active>();

  function launch(id: string, projectId: string, prepared: PreparedOptimization): void {
    const stopper = new AbortController();
    const ended = runOptimization(parts, { id, projectId }, prepared, stopper)
      .catch((error: unknown) => console.error("An optimization could not be stored:", error))
      .finally(() => active.delete(id));
    active.set(id, { state: prepared.state, stopper, ended });
  }

  async function view(id: string): Promise<OptimizationView | undefined> {
    const stored = await store.get(id);
    const live = structuredClone(active.get(id)?.state);
    const now = stored && { ...stored, ...(live && { uncountedExperimentId: undefined, ...live }) };
    const experimentId = now?.uncountedExperimentId ?? now?.experimentId;
    const progress = experimentId && (await experiments.progress(experimentId));
    if (!now || !progress) return now;
    if (now.uncountedExperimentId) countExperiment(now, progress);
    const counted = { ...now, uncountedExperimentId: undefined };
    return now.status === "running" ? { ...counted, progress } : counted;
  }

  async function resume(stopped: OptimizationView, prepared: PreparedOptimization): Promise<void> {
    const { id, projectId, journal, modelCalls, costUsd } = stopped;
    const { state } = prepared;
    if (journal?.fingerprint !== state.journal.fingerprint) {
      throw new InputError(
        "The tools, the cases or the model have changed since, so start a new optimization.",
      );
    }
    if (stopped.status === "running") return;
    await active.get(id)?.ended;
    if (!(await store.reopen(id))) return;
    const earlierExperimentIds = [
      ...new Set([...experimentsOf(stopped), ...Object.values(journal.experimentIds)]),
    ];
    const resumed = {
      modelCalls,
      costUsd,
      earlierExperimentIds,
      journal: { ...journal, request: prepared.request },
    };
    launch(id, projectId, { ...prepared, state: { ...state, ...resumed } });
  }

  async function stopHere(id: string): Promise<void> {
    active.get(id)?.stopper.abort();
    await active.get(id)?.ended;
  }

  async function stop(id: string): Promise<void> {
    await store.askToStop(id);
    await stopHere(id);
  }

  return {
    view,
    stop,
    resume,
    list: async (projectId) => (await store.list(projectId)).map(summaryOf),

    async start(projectId, prepared) {
      const { state, request } = prepared;
      const same = (await store.list(projectId)).find(
        ({ journal }) => journal?.fingerprint === state.journal.fingerprint,
      );
      const isUnfinished =
        same && !["running", "completed"].includes(same.status) && request.cache !== false;
      const stopped = isUnfinished ? await view(same.id) : undefined;
      if (!stopped) {
        const id = await store.create(projectId, state);
        launch(id, projectId, prepared);
        return { optimizationId: id };
      }
      state.notes.push(
        `It went on from a stop, before which it had made ${plural(stopped.modelCalls, "model call")}.`,
      );
      await resume(stopped, withBudget(prepared, onTopOf(request.budget, stopped)));
      return { optimizationId: stopped.id };
    },

    async finished(id) {
      await active.get(id)?.ended;
      return view(id);
    },

    async remove(id) {
      await stop(id);
      const stored = await store.get(id);
      for (const each of stored ? experimentsOf(stored) : []) await experiments.remove(each);
      await store.remove(id);
    },

    async close() {
      await Promise.all([...active.keys()].map(stopHere));
    },
  };
}
