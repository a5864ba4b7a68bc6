import { api } from "@/components/api/client";
import type { RunEvent } from "@/lib/domain/event";
import type { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import type { RunView } from "@/lib/domain/run";

/** Reads the parts of one experiment: for its owner, or for a visitor who has its share link. */
export type ExperimentReader = {
  /** Identifies the experiment in query keys. */
  key: string;
  view: () => Promise<ExperimentView>;
  trials: (filter: TrialFilter) => Promise<Trial[]>;
  run: (runId: string) => Promise<RunView[]>;
  event: (runId: string, seq: number) => Promise<RunEvent>;
};

export function ownReader(id: string): ExperimentReader {
  return {
    key: id,
    view: () => api.experiments.view({ id }),
    trials: (filter) => api.experiments.trials({ ...filter, id }),
    run: (runId) => api.runs.conversation({ runId }),
    event: (runId, seq) => api.runs.event({ runId, seq }),
  };
}

export function sharedReader(token: string): ExperimentReader {
  return {
    key: token,
    view: () => api.shared.experiment({ token }),
    trials: (filter) => api.shared.trials({ ...filter, token }),
    run: (runId) => api.shared.trialRun({ token, runId }),
    event: (runId, seq) => api.shared.trialEvent({ token, runId, seq }),
  };
}
