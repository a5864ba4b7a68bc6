import { setImmediate } from "node:timers/promises";
import type { ExperimentDesign, ExperimentSummary, Progress } from "@/lib/domain/experiment";
import { createLedger } from "@/lib/domain/ledger";
import type { Model, ModelSettings } from "@/lib/domain/model";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { CaseUsage, Optimization, OptimizationView } from "@/lib/domain/optimization";
import { BudgetError, createBudgetKeeper } from "@/lib/experiments/budget/budget";
import type { Rewriter } from "@/lib/experiments/optimize/lessons";
import { createModelRewriter } from "@/lib/experiments/optimize/model-rewriter";
import {
  type OptimizationJob,
  OptimizationStopped,
  optimize,
} from "@/lib/experiments/optimize/optimize";
import { resultFields } from "@/lib/experiments/optimize/result-fields";
import { createTextGenerator } from "@/lib/experiments/text-generator";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { OptimizationStore } from "@/lib/store/experiments/optimization-store";
import { newId } from "@/lib/store/ids";
import { messageOf } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { openConversation } from "../runs/execute-run";
import type { Experiments } from "./experiments";
import type { PreparedOptimization } from "./prepare-optimization";

const SAVE_MS = 2_000;

export type Optimizer = {
  start: (projectId: string, prepared: PreparedOptimization) => Promise<{ optimizationId: string }>;
  view: (id: string) => Promise<OptimizationView | undefined>;
  list: (projectId: string) => Promise<ExperimentSummary[]>;
  /** Waits for one that this process runs. */
  finished: (id: string) => Promise<OptimizationView | undefined>;
  stop: (id: string) => Promise<void>;
  /** With its experiments. Which cases it used is kept, so that their reuse is still flagged. */
  remove: (id: string) => Promise<void>;
  close: () => Promise<void>;
};

type Parts = {
  store: OptimizationStore;
  experiments: Experiments;
  openRewriter: (settings: ModelSettings) => Promise<Model>;
  sandbox: Sandbox;
  network: NetworkAccess;
};

type Active = { state: Optimization; stopper: AbortController; ended: Promise<void> };

function summaryOf({
  id,
  projectId,
  createdAt,
  status,
  edits,
}: OptimizationView): ExperimentSummary {
  const name = `Optimizer${edits.length > 0 ? `: ${plural(edits.length, "new description")}` : ""}`;
  return { id, projectId, createdAt, status, name, kind: "optimizer" };
}

function experimentsOf({ earlierExperimentIds = [], experimentId }: Optimization): string[] {
  return earlierExperimentIds.concat(experimentId ?? []);
}

function countExperiment(state: Optimization, { modelCalls, costUsd = 0 }: Progress): void {
  if (!state.uncountedExperimentId) return;
  state.modelCalls += modelCalls;
  state.costUsd += costUsd;
  state.uncountedExperimentId = undefined;
}

function statusAfter(error: unknown): Optimization["status"] {
  if (error instanceof BudgetError) return "budget";
  return error instanceof OptimizationStopped ? error.status : "failed";
}

export function createOptimizer(parts: Parts): Optimizer {
  const { store, experiments } = parts;
  const active = new Map<string, Active>();

  async function rewriterFor(
    { state, request }: PreparedOptimization,
    save: () => Promise<void>,
    signal: AbortSignal,
  ): Promise<Rewriter> {
    if (state.rewriter.provider === "builtin") {
      return (await import("@/lib/experiments/optimize/use-when")).addUseWhen;
    }
    const { budget } = request;
    const keeper = createBudgetKeeper({ budget }, createLedger(budget, state, save));
    const model = await parts.openRewriter(state.rewriter);
    return createModelRewriter(createTextGenerator(model, state.rewriter, keeper, signal));
  }

  async function work(
    id: string,
    projectId: string,
    prepared: PreparedOptimization,
    stopper: AbortController,
  ): Promise<void> {
    const { request, setup, state } = prepared;
    const { signal } = stopper;
    const exposure: CaseUsage = { searched: [], judged: [] };
    const save = async (): Promise<void> => {
      if (!(await store.save(id, state, exposure))) stopper.abort();
    };

    async function run(design: ExperimentDesign): ReturnType<OptimizationJob["run"]> {
      signal.throwIfAborted();
      // The id is saved before the experiment starts, so that it can be found after a crash.
      const experimentId = newId();
      state.uncountedExperimentId = experimentId;
      await save();
      signal.throwIfAborted();
      await experiments.launch(projectId, design, [], experimentId);
      state.earlierExperimentIds = experimentsOf(state);
      state.experimentId = experimentId;
      const stop = (): void => void experiments.stop(experimentId).catch(console.error);
      if (signal.aborted) stop();
      signal.addEventListener("abort", stop);
      const view = await experiments.finished(experimentId);
      signal.removeEventListener("abort", stop);
      countExperiment(state, view.progress);
      return { view, trials: await experiments.trials(experimentId) };
    }

    const timer = setInterval(() => save().catch(console.error), SAVE_MS);
    const { toolbox, close } = openConversation({ ...parts, ...setup, seed: request.seed });
    const fields = new Map<string, string[]>();
    try {
      await optimize({
        ...prepared,
        tools: setup.tools,
        rounds: request.rounds,
        rewriter: await rewriterFor(prepared, save, signal),
        async returnsOf(tool, cases) {
          // Hundreds of rewrites that need no model would otherwise hold up the server, and a stop.
          await setImmediate();
          signal.throwIfAborted();
          const known =
            fields.get(tool.id) ??
            (await resultFields(tool, cases, request.firstStep ? undefined : toolbox));
          fields.set(tool.id, known);
          return known;
        },
        run,
        earlier: () => store.exposures(projectId, id),
        exposure,
      });
      state.status = "completed";
    } catch (error) {
      const status = statusAfter(error);
      state.status = signal.aborted ? "stopped" : status;
      state.message = signal.aborted ? "It was stopped before the verdict." : messageOf(error);
    } finally {
      clearInterval(timer);
      close();
    }
    await save();
  }

  async function view(id: string): Promise<OptimizationView | undefined> {
    const stored = await store.get(id);
    const live = structuredClone(active.get(id)?.state);
    const now = stored && { ...stored, ...(live && { uncountedExperimentId: undefined, ...live }) };
    const experimentId = now?.uncountedExperimentId ?? now?.experimentId;
    const progress = experimentId && (await experiments.progress(experimentId));
    if (!now || !progress) return now;
    countExperiment(now, progress);
    return now.status === "running" ? { ...now, progress } : now;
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
    list: async (projectId) => (await store.list(projectId)).map(summaryOf),

    async start(projectId, prepared) {
      const id = await store.create(projectId, prepared.state);
      const stopper = new AbortController();
      const ended = work(id, projectId, prepared, stopper)
        .catch((error: unknown) => console.error("An optimization could not be stored:", error))
        .finally(() => active.delete(id));
      active.set(id, { state: prepared.state, stopper, ended });
      return { optimizationId: id };
    },

    async finished(id) {
      await active.get(id)?.ended;
      return view(id);
    },

    async remove(id) {
      await stop(id);
      const stored = await store.get(id);
      const ran = stored ? experimentsOf(stored).concat(stored.uncountedExperimentId ?? []) : [];
      for (const each of ran) await experiments.remove(each);
      await store.remove(id);
    },

    async close() {
      await Promise.all([...active.keys()].map(stopHere));
    },
  };
}
