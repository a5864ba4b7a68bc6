import { setTimeout as delay } from "node:timers/promises";
import type { Budget, Estimate, ExperimentDesign, Progress } from "@/lib/domain/experiment";
import type { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import { originalsOf } from "@/lib/domain/tool-ids";
import { checkDesignIsCountable } from "@/lib/experiments/budget/call-cost";
import { filterTrials, resultsOf } from "@/lib/experiments/results/results";
import { withheldTools } from "@/lib/experiments/trials/agent-limits";
import { estimate, meanTrial } from "@/lib/experiments/trials/estimate";
import { needsMock } from "@/lib/experiments/trials/mock-writes";
import { scheduleOf } from "@/lib/experiments/trials/schedule";
import { trialAt, trialCount } from "@/lib/experiments/trials/trial-run";
import type { StoredExperiment } from "@/lib/store/experiments/experiment-store";
import type { StoredTrial } from "@/lib/store/experiments/insert-experiment";
import { newId } from "@/lib/store/ids";
import { NotFoundError } from "@/lib/utils/errors";
import { openConversation } from "../runs/execute-run";
import { agentHashOf, requireAgent } from "./agent/watched-agent";
import { setupsOf } from "./design";
import { createWorker, type Worker, type WorkerParts } from "./worker";

const POLL_MS = 250;

type Started = { experimentId: string };

export type Experiments = Pick<Worker, "sweep" | "close"> & {
  /** Returns at once, while the trials run. `reused` are trials that need not run again. */
  launch: (
    projectId: string,
    design: ExperimentDesign,
    reused?: StoredTrial[],
    id?: string,
  ) => Promise<Started>;
  /** What `launch` would spend. */
  estimate: (design: ExperimentDesign, reused?: StoredTrial[]) => Promise<Estimate>;
  /** Waits until it is no longer running. */
  finished: (id: string) => Promise<ExperimentView>;
  stop: (id: string) => Promise<void>;
  /** A budget counts all that the experiment has spent. Left out, it stays as it is. */
  resume: (id: string, budget?: Budget) => Promise<void>;
  remove: (id: string) => Promise<void>;
  /** Returns undefined if there is no such experiment, where the others throw. */
  progress: (id: string) => Promise<Progress | undefined>;
  view: (id: string) => Promise<ExperimentView>;
  trials: (id: string, filter?: TrialFilter) => Promise<Trial[]>;
};

export function createExperiments(
  parts: WorkerParts & {
    /** Tells other processes that an experiment has trials to run. */
    announce?: (id: string) => Promise<void>;
  },
): Experiments {
  const { store, sandbox } = parts;
  const worker = createWorker(parts);
  /** No other process takes over a command's experiment, or one that runs the user's agent. */
  const ownerOf = ({ plan }: ExperimentDesign): string | undefined =>
    parts.isPinned || parts.runsOnlyItsOwn || plan.agent ? parts.runs.owner : undefined;

  async function existing(id: string): Promise<StoredExperiment> {
    const experiment = await store.get(id);
    if (!experiment)
      throw new NotFoundError("This experiment does not exist. It may have been deleted.");
    return experiment;
  }

  async function trialsOf({ id, design }: StoredExperiment): Promise<Trial[]> {
    return (await store.trials(id)).map((trial) => trialAt(design, trial));
  }

  async function progressOf({
    id,
    design,
    modelCalls,
    costUsd,
  }: StoredExperiment): Promise<Progress> {
    const waitMs = worker.waitMs(id);
    return {
      trials: trialCount(design),
      ...(await store.count(id)),
      modelCalls,
      costUsd: costUsd || undefined,
      waitingUntil: waitMs > 0 ? Date.now() + waitMs : undefined,
    };
  }

  async function viewOf(experiment: StoredExperiment): Promise<ExperimentView> {
    const { id, projectId, name, kind, createdAt, status, reason, design, budget } = experiment;
    const { caseIds: _, arms, ...plan } = design.plan;
    return {
      ...{ id, projectId, name, kind, createdAt, status, reason },
      plan: { ...plan, budget, arms: arms.map(({ sources: _, system: __, ...arm }) => arm) },
      progress: await progressOf(experiment),
      results: resultsOf(design, await trialsOf(experiment), experiment.toolTokens),
    };
  }

  async function launch(
    projectId: string,
    design: ExperimentDesign,
    reused?: StoredTrial[],
    id = newId(),
  ): Promise<Started> {
    await checkDesignIsCountable(design);
    const setups = await setupsOf(design, sandbox);
    const toolTokens = setups.map((setup, arm) => meanTrial(design, setup, arm).toolTokens);
    const agent = design.plan.agent && requireAgent(parts.recorder, projectId);
    const experimentId = await store.create({
      id,
      projectId,
      design: agent ? { ...design, agentHash: agentHashOf(agent) } : design,
      toolTokens,
      schedule: scheduleOf(design),
      pinnedTo: ownerOf(design),
      taken: reused,
    });
    void worker.join(experimentId);
    await parts.announce?.(experimentId);
    return { experimentId };
  }

  async function estimateDesign(
    design: ExperimentDesign,
    reused?: StoredTrial[],
  ): Promise<Estimate> {
    await checkDesignIsCountable(design);
    const setups = await setupsOf(design, sandbox);
    const cost = await estimate(design, setups, reused);
    if (design.plan.agent)
      return { ...cost, mocked: [], withheld: withheldTools(design.plan, setups) };
    const mocked = setups.flatMap((setup) => {
      const { toolbox, close } = openConversation({ ...parts, ...setup, seed: 0 });
      const tools = setup.tools.flatMap(originalsOf);
      const names = tools
        .filter((tool) => needsMock(tool, toolbox, design.plan.allowWrites))
        .map(({ name }) => name);
      close();
      return design.plan.firstStep ? [] : names;
    });
    return { ...cost, mocked: [...new Set(mocked)] };
  }

  async function stop(id: string): Promise<void> {
    await store.end(id, { status: "stopped" });
    await worker.leave(id);
  }

  return {
    launch,
    stop,
    sweep: worker.sweep,
    close: worker.close,
    progress: (id) => store.get(id).then((experiment) => experiment && progressOf(experiment)),
    view: async (id) => viewOf(await existing(id)),
    trials: async (id, filter = {}) => filterTrials(await trialsOf(await existing(id)), filter),

    estimate: estimateDesign,

    async finished(id) {
      for (;;) {
        await worker.join(id);
        const experiment = await existing(id);
        if (experiment.status !== "running" || worker.isClosed()) return viewOf(experiment);
        await delay(POLL_MS);
      }
    },

    async resume(id, budget) {
      const experiment = await existing(id);
      if (experiment.status === "running") return;
      const { projectId, design } = experiment;
      if (design.plan.agent) requireAgent(parts.recorder, projectId, design.agentHash);
      const total = budget ?? experiment.budget;
      await checkDesignIsCountable(design, total);
      await worker.leave(id);
      await store.reopen(id, total, ownerOf(design));
      void worker.join(id);
      await parts.announce?.(id);
    },

    async remove(id) {
      await stop(id);
      await store.remove(id);
    },
  };
}
