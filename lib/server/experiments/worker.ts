import { setMaxListeners } from "node:events";
import type { RunEnd } from "@/lib/agent/turn";
import type { ModelSettings } from "@/lib/domain/model";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { createBudgetKeeper } from "@/lib/experiments/budget/budget";
import { checkDesignIsCountable } from "@/lib/experiments/budget/call-cost";
import { createAnswerCache } from "@/lib/experiments/cache/answer-cache";
import { cacheableTrials } from "@/lib/experiments/cache/cacheable-trials";
import { type Backoff, createBackoff } from "@/lib/experiments/trials/backoff";
import { watchForVerdicts } from "@/lib/experiments/trials/early-verdict";
import { type EarlyStop, runTrials } from "@/lib/experiments/trials/run-trials";
import { originOf } from "@/lib/models/providers";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import { getOrInsert } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import type { Keyring } from "../keys/keys";
import { limitToProject } from "../network/limit-to-project";
import type { Projects } from "../projects/projects";
import { openModel } from "../providers/open-model";
import type { Recorder } from "../recorder/recorder";
import { hasDied } from "../runs/recovery";
import type { Runs } from "../runs/runs";
import { agentSubject } from "./agent/agent-subject";
import { agentHashOf, watchedAgentOf } from "./agent/watched-agent";
import { checkStillAllowed, setupsOf } from "./design";
import { loopSubject } from "./loop-subject";
import { type ReadyArm, type ReadyJudge, runTrial } from "./run-trial";

const SWEEP_MS = 5_000;
const SHUT_DOWN: RunEnd = {
  status: "interrupted",
  reason: "Whetstone was shut down during this trial.",
};

const INTERRUPTED_WHILE_WRITING: EarlyStop = {
  status: "stopped",
  reason:
    "Whetstone stopped during trials that may have written to real systems. Resuming runs those trials again, including their writes.",
};

export type WorkerParts = {
  store: ExperimentStore;
  projects: Pick<Projects, "require" | "allowedNow">;
  runs: Pick<Runs, "openLog" | "owner">;
  keyring: Pick<Keyring, "keyFor">;
  sandbox: Sandbox;
  network: NetworkAccess;
  recorder: Pick<Recorder, "open" | "watched">;
  /** For a command: it runs only its own experiments, and nothing else runs those. */
  isPinned?: boolean;
  /** As `isPinned`, for a server: its experiments still use the stored project. */
  runsOnlyItsOwn?: boolean;
  /** False for a server that leaves the trials to workers. */
  works?: boolean;
  /** Called before each sweep, to stop the experiments that must not be resumed. */
  beforeSweep?: () => Promise<void>;
};

/** Runs this process's part of the running experiments. */
export type Worker = {
  /** Resolves when nothing of the experiment is left for this process. It never rejects. */
  join: (id: string) => Promise<void>;
  /** Cancels the trials that are running in this process, and resolves when they have ended. */
  leave: (id: string) => Promise<void>;
  /** How much longer a rate limit holds the experiment back. */
  waitMs: (id: string) => number;
  /** Frees the claims of dead processes, and joins every experiment that is running. */
  sweep: () => Promise<void>;
  isClosed: () => boolean;
  close: () => Promise<void>;
};

type Active = {
  stopper: AbortController;
  backoffs: Map<string | undefined, Backoff>;
  ended: Promise<void>;
};

export function createWorker(parts: WorkerParts): Worker {
  const { store, runs, keyring, sandbox, recorder, isPinned, works = true } = parts;
  const active = new Map<string, Active>();
  let sweeps = Promise.resolve();
  let closing = false;

  async function run(id: string, signal: AbortSignal, backoffs: Active["backoffs"]): Promise<void> {
    const experiment = await store.get(id);
    if (experiment?.status !== "running") return;
    const { design, projectId } = experiment;
    const agent = design.plan.agent ? watchedAgentOf(recorder, projectId) : undefined;
    // Only the process that was given the agent's command may run it.
    if (design.plan.agent && (!agent || agentHashOf(agent) !== design.agentHash)) return;
    // A command's hosts and servers are those of its own flags and files.
    if (!isPinned && !agent) checkStillAllowed(design, await parts.projects.require(projectId));
    await checkDesignIsCountable(design, experiment.budget);
    const budget = createBudgetKeeper(experiment, store.ledger(id));
    let turnedOff: EarlyStop | undefined;
    // The trials under way are stopped, so that a request that was never sent fails no case.
    function onTurnedOff(what: string): void {
      const reason = `${what} was turned off during this experiment. Allow it again under Connections, and resume.`;
      turnedOff ??= { status: "stopped", reason };
      active.get(id)?.stopper.abort();
    }
    const network = isPinned
      ? parts.network
      : limitToProject(parts.network, parts.projects, projectId, onTurnedOff);
    const { allowWrites } = design.plan;
    const backoffFor = (model: ModelSettings): Backoff =>
      getOrInsert(backoffs, originOf(model), () => createBackoff(design.plan.concurrency));
    async function openJudge(settings: ModelSettings): Promise<ReadyJudge> {
      const key = await keyring.keyFor(settings);
      return { settings, key, model: openModel(settings, key), backoff: backoffFor(settings) };
    }
    const judge = design.judge && (await openJudge(design.judge));
    const arms: ReadyArm[] = [];
    for (const setup of await setupsOf(design, sandbox)) {
      const backoff = backoffFor(setup.model);
      const subject = agent
        ? agentSubject({ recorder, agent, allowWrites, budget: experiment.budget })
        : await loopSubject(setup, { keyring, sandbox, network, allowWrites });
      arms.push({ setup, backoff, subject });
    }
    const cache = createAnswerCache(await store.answers(projectId));
    const isCacheable = cacheableTrials(design);
    const context = { id, projectId, design, runs, budget, cache, judge, isCacheable, signal };
    const queue = store.queue(id, runs.owner);
    // A local model answers one request at a time, and waiting in line would use up a run's time.
    const isLocal = !agent && arms.some(({ setup }) => setup.model.provider === "local");
    const earlyStop = await runTrials({
      design: isLocal ? { ...design, plan: { ...design.plan, concurrency: 1 } } : design,
      queue,
      state: experiment,
      signal,
      isSettled: watchForVerdicts(design, () => store.trials(id)),
      runTrial: (place) => runTrial(context, arms[place.arm] as ReadyArm, place),
    }).finally(async () => {
      if (signal.reason === SHUT_DOWN) await stopIfWritesAllowed(id);
      await queue.release();
    });
    await store.end(id, turnedOff ?? earlyStop);
  }

  function join(id: string): Promise<void> {
    const joined = active.get(id);
    if (joined || closing || !works) return joined?.ended ?? Promise.resolve();
    const stopper = new AbortController();
    // Every running trial adds a listener.
    setMaxListeners(0, stopper.signal);
    const backoffs: Active["backoffs"] = new Map();
    const ended = run(id, stopper.signal, backoffs)
      .catch((error: unknown) => store.end(id, { status: "failed", reason: messageOf(error) }))
      .catch((error: unknown) => console.error("An experiment could not be stored:", error))
      .finally(() => active.delete(id));
    active.set(id, { stopper, backoffs, ended });
    return ended;
  }

  async function leave(id: string, end?: RunEnd): Promise<void> {
    active.get(id)?.stopper.abort(end);
    await active.get(id)?.ended;
  }

  /**
   * An interrupted trial may have changed a real system, so only the user may resume the
   * experiment.
   */
  async function stopIfWritesAllowed(id: string): Promise<void> {
    const { allowWrites, firstStep } = (await store.get(id))?.design.plan ?? {};
    if (allowWrites && !firstStep) await store.end(id, INTERRUPTED_WHILE_WRITING);
  }

  async function sweepOnce(): Promise<void> {
    await store.renewClaims(runs.owner);
    if (!isPinned) await parts.beforeSweep?.();
    for (const { id, owner, until } of await store.claims()) {
      if (until >= Date.now() && !hasDied(owner)) continue;
      await stopIfWritesAllowed(id);
      await store.queue(id, owner).release();
    }
    const joined = new Map(active);
    for (const { id, pinnedTo } of await store.running()) {
      joined.delete(id);
      if (pinnedTo === null && !isPinned && !parts.runsOnlyItsOwn) void join(id);
      else if (pinnedTo && hasDied(pinnedTo)) {
        await store.end(id, { status: "stopped", reason: "The command that ran it has ended." });
      }
    }
    // Another process has stopped or deleted these.
    for (const { stopper } of joined.values()) stopper.abort();
  }

  function sweep(): Promise<void> {
    sweeps = sweeps
      .then(sweepOnce)
      .catch((error: unknown) => console.error("Experiments could not be looked up:", error));
    return sweeps;
  }

  const timer = setInterval(sweep, SWEEP_MS).unref();

  return {
    join,
    sweep,
    leave: (id) => leave(id),
    isClosed: () => closing,
    waitMs: (id) =>
      Math.max(0, ...[...(active.get(id)?.backoffs.values() ?? [])].map(({ waitMs }) => waitMs())),
    async close() {
      closing = true;
      clearInterval(timer);
      await sweeps;
      await Promise.all([...active.keys()].map((id) => leave(id, SHUT_DOWN)));
    },
  };
}
