import type { ExperimentDesign, Progress } from "@/lib/domain/experiment";
import { createLedger, onTopOf } from "@/lib/domain/ledger";
import type { Model, ModelSettings } from "@/lib/domain/model";
import type { CaseUsage, Optimization } from "@/lib/domain/optimization";
import { BudgetError, createBudgetKeeper } from "@/lib/experiments/budget/budget";
import { type GradedCall, writtenCalls } from "@/lib/experiments/grading/graded-calls";
import {
  type OptimizationJob,
  OptimizationStopped,
  optimize,
} from "@/lib/experiments/optimize/optimize";
import { readRewrite } from "@/lib/experiments/optimize/read-rewrite";
import { createTextGenerator } from "@/lib/experiments/text-generator";
import type { OptimizationStore } from "@/lib/store/experiments/optimization-store";
import { newId } from "@/lib/store/ids";
import type { RunStore } from "@/lib/store/runs/run-store";
import { getOrInsert } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import { hashOf } from "@/lib/utils/hash";
import { code } from "@/lib/utils/phrases";
import type { Experiments } from "./experiments";
import { keyOfDesign } from "./optimization-keys";
import type { PreparedOptimization } from "./prepare-optimization";

const SAVE_MS = 2_000;
const LONGEST_REWRITE = 1_500;

export type OptimizerParts = {
  store: OptimizationStore;
  experiments: Experiments;
  runStore: Pick<RunStore, "get" | "events">;
  openRewriter: (settings: ModelSettings) => Promise<Model>;
};

export function experimentsOf(state: Optimization): string[] {
  const { earlierExperimentIds = [], experimentId = [], uncountedExperimentId = [] } = state;
  return [...new Set(earlierExperimentIds.concat(experimentId, uncountedExperimentId))];
}

/** Adds what the experiment under way has spent, or with a `sign` of -1 takes it away. */
export function countExperiment(
  state: Optimization,
  { modelCalls, costUsd = 0 }: Progress,
  sign = 1,
): void {
  state.modelCalls += sign * modelCalls;
  state.costUsd += sign * costUsd;
}

function statusAfter(error: unknown): Optimization["status"] {
  if (error instanceof BudgetError) return "budget";
  return error instanceof OptimizationStopped ? error.status : "failed";
}

/**
 * Runs an optimization to its end. The search depends only on its trials and rewrites, so resuming
 * starts it again, and takes from the journal all that was done before.
 */
export async function runOptimization(
  { store, experiments, runStore, openRewriter }: OptimizerParts,
  { id, projectId }: { id: string; projectId: string },
  prepared: PreparedOptimization,
  stopper: AbortController,
): Promise<void> {
  const { request, setup, state } = prepared;
  const { experimentIds, rewrites } = state.journal;
  const { signal } = stopper;
  const exposure: CaseUsage = { searched: [], judged: [] };
  const save = async (): Promise<void> => {
    if (!(await store.save(id, state, exposure))) stopper.abort();
  };

  async function run(design: ExperimentDesign): ReturnType<OptimizationJob["run"]> {
    signal.throwIfAborted();
    const key = keyOfDesign(design);
    const known = experimentIds[key];
    const spent = known ? await experiments.progress(known) : undefined;
    const experimentId = (spent && known) || newId();
    // The id is saved before the experiment starts, so that it can be found after a crash.
    experimentIds[key] = experimentId;
    state.earlierExperimentIds = experimentsOf(state);
    state.uncountedExperimentId = experimentId;
    if (spent) countExperiment(state, spent, -1);
    await save();
    if (!spent) await experiments.launch(projectId, design, [], experimentId);
    else if (spent.done < spent.trials || spent.outages === spent.trials) {
      await experiments.resume(experimentId, onTopOf(design.plan.budget, spent));
    }
    state.experimentId = experimentId;
    const stop = (): void => void experiments.stop(experimentId).catch(console.error);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    const view = await experiments.finished(experimentId);
    signal.removeEventListener("abort", stop);
    countExperiment(state, view.progress);
    state.uncountedExperimentId = undefined;
    // A stop that came with the last trial has cut nothing short.
    const isWhole = view.status === "stopped" && view.progress.done === view.progress.trials;
    return {
      view: isWhole ? { ...view, status: "completed" } : view,
      trials: await experiments.trials(experimentId),
    };
  }

  async function openWriter(): Promise<OptimizationJob["rewrite"]> {
    if (state.rewriter.provider === "builtin") return undefined;
    const { budget } = request;
    const keeper = createBudgetKeeper({ budget }, createLedger(budget, state, save));
    const write = createTextGenerator(
      await openRewriter(state.rewriter),
      state.rewriter,
      keeper,
      signal,
    );
    return async (prompt, name, questions) => {
      const key = hashOf(prompt);
      rewrites[key] ??= await write(prompt, LONGEST_REWRITE).catch((error: unknown) => {
        throw error instanceof BudgetError
          ? error
          : new Error(`The rewriter failed. ${messageOf(error)}`);
      });
      const read = readRewrite(rewrites[key], name, questions);
      if ("text" in read) return read.text;
      const note = `${code(name)} was not rewritten: ${read.problem}.`;
      if (!state.notes.includes(note)) state.notes.push(note);
      return undefined;
    };
  }

  const calls = new Map<string, Promise<GradedCall[]>>();
  async function readCalls(runId: string): Promise<GradedCall[]> {
    const stored = await runStore.get(runId);
    return stored
      ? writtenCalls(await runStore.events(stored, { requests: false }), stored.setup.tools)
      : [];
  }

  const timer = setInterval(() => save().catch(console.error), SAVE_MS);
  try {
    await optimize({
      ...prepared,
      start: setup,
      rounds: request.rounds,
      rewrite: await openWriter(),
      run,
      hasRun: (design) => keyOfDesign(design) in experimentIds,
      callsIn: (runId) => getOrInsert(calls, runId, () => readCalls(runId)),
      earlier: () => store.exposures(projectId, id),
      exposure,
    });
    state.status = "completed";
  } catch (error) {
    state.status = signal.aborted ? "stopped" : statusAfter(error);
    state.message = signal.aborted ? "It was stopped before the verdict." : messageOf(error);
  } finally {
    clearInterval(timer);
  }
  await save();
}
