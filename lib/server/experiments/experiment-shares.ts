import type { RunEvent } from "@/lib/domain/event";
import type { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import type { RunView } from "@/lib/domain/run";
import type { ShareLink } from "@/lib/domain/share";
import { shareExperiment, shareTrial } from "@/lib/experiments/results/share-experiment";
import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import type { RunStore } from "@/lib/store/runs/run-store";
import { type Mask, maskKeys } from "@/lib/trace/share/mask";
import { InputError } from "@/lib/utils/errors";
import { checkShareOptions, type Links } from "../sharing/links";
import { addressesOf, type SharedTurns, sharedTurns } from "../sharing/shared-turns";
import type { Experiments } from "./experiments";

/** A link opens the results and each trial's run, and never the source. */
export type ExperimentShares = {
  share: (id: string, expiresInDays?: number) => Promise<ShareLink>;
  /** A token that is unknown, expired or revoked gives nothing. */
  shared: {
    view: (token: string) => Promise<ExperimentView | undefined>;
    trials: (token: string, filter?: TrialFilter) => Promise<Trial[] | undefined>;
    run: (token: string, runId: string) => Promise<RunView[] | undefined>;
    event: (token: string, runId: string, seq: number) => Promise<RunEvent | undefined>;
  };
};

export function createExperimentShares(parts: {
  store: ExperimentStore;
  experiments: Experiments;
  runStore: RunStore;
  links: Links;
}): ExperimentShares {
  const { store, experiments, runStore, links } = parts;

  async function opening<Value>(
    token: string,
    read: (id: string, mask: Mask) => Promise<Value | undefined>,
  ): Promise<Value | undefined> {
    const link = await links.open("experiment", token);
    const experiment = link && (await store.get(link.subjectId));
    if (!link || !experiment) return undefined;
    const addresses = experiment.design.plan.arms.flatMap(({ model }) => addressesOf(model));
    return read(link.subjectId, maskKeys([...link.secrets, ...new Set(addresses)]));
  }

  async function trialRun(token: string, runId: string): Promise<SharedTurns | undefined> {
    const link = await links.open("experiment", token);
    const run = link && (await store.hasRun(link.subjectId, runId)) && (await runStore.get(runId));
    return link && run ? sharedTurns(runStore, [run], link.contents, link.secrets) : undefined;
  }

  return {
    share: async (id, expiresInDays) =>
      links.create(id, checkShareOptions({ expiresInDays }), async () => {
        if (!(await store.get(id))) throw new InputError("This experiment no longer exists.");
        return { experimentId: id };
      }),

    shared: {
      view: (token) =>
        opening(token, async (id, mask) => {
          const view = await experiments.view(id);
          return view && shareExperiment(view, mask);
        }),
      trials: (token, filter) =>
        opening(token, async (id, mask) =>
          (await experiments.trials(id, filter))?.map((trial) => shareTrial(trial, mask)),
        ),
      run: async (token, runId) => (await trialRun(token, runId))?.views(),
      event: async (token, runId, seq) => (await trialRun(token, runId))?.event(runId, seq),
    },
  };
}
