import type { RunEvent } from "@/lib/domain/event";
import type { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import type { RunView } from "@/lib/domain/run";
import { shareExperiment, shareTrial } from "@/lib/experiments/results/share-experiment";
import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import { newToken } from "@/lib/store/ids";
import type { RunStore } from "@/lib/store/runs/run-store";
import { type Mask, maskKeys } from "@/lib/trace/share/mask";
import { InputError } from "@/lib/utils/errors";
import type { Keyring } from "../keys/keys";
import { addressesOf, sharedTurns } from "../sharing/shared-turns";
import type { Experiments } from "./experiments";

type Link = { url: string };

/** An experiment has one link at most. It opens the results and each trial's run, and never the source. */
export type ExperimentShares = {
  share: (id: string) => Promise<Link>;
  link: (id: string) => Promise<Link | undefined>;
  unshare: (id: string) => Promise<void>;
  /** A token that is unknown or revoked gives nothing. */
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
  keyring: Keyring;
  publicUrl?: string;
}): ExperimentShares {
  const { store, experiments, runStore, keyring, publicUrl = "" } = parts;
  const linkOf = (token: string): Link => ({ url: `${publicUrl}/s/e/${token}` });

  async function opening<Value>(
    token: string,
    read: (id: string, mask: Mask) => Promise<Value | undefined>,
  ): Promise<Value | undefined> {
    const id = await store.sharedBy(token);
    const experiment = id && (await store.get(id));
    if (!experiment) return undefined;
    const addresses = experiment.design.plan.arms.flatMap(({ model }) => addressesOf(model));
    return read(id, maskKeys([...(await keyring.secrets()), ...new Set(addresses)]));
  }

  const trial = (token: string, runId: string) =>
    opening(token, async (id) => {
      const run = (await store.hasRun(id, runId)) && (await runStore.get(runId));
      const contents = { includeSource: false, includeSystem: true, includeResults: true };
      return run ? sharedTurns(runStore, [run], contents, await keyring.secrets()) : undefined;
    });

  return {
    async share(id) {
      const experiment = await store.get(id);
      if (!experiment) throw new InputError("This experiment no longer exists.");
      const token = experiment.shareToken ?? newToken();
      await store.setShareToken(id, token);
      return linkOf(token);
    },
    async link(id) {
      const token = (await store.get(id))?.shareToken;
      return token ? linkOf(token) : undefined;
    },
    unshare: (id) => store.setShareToken(id, null),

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
      run: async (token, runId) => (await trial(token, runId))?.views(),
      event: async (token, runId, seq) => (await trial(token, runId))?.event(runId, seq),
    },
  };
}
