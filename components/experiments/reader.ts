import { api } from "@/components/api/client";
import { request } from "@/components/api/request";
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

async function get<Value>(url: string): Promise<Value> {
  const result = await request<Value>(url);
  if (result.ok) return result.value;
  throw new Error(result.error);
}

export function ownReader(id: string): ExperimentReader {
  return {
    key: id,
    view: () => api.experiments.view({ id }),
    trials: (filter) => api.experiments.trials({ ...filter, id }),
    run: (runId) => get(`/api/runs/${runId}`),
    event: (runId, seq) => get(`/api/runs/${runId}/events/${seq}`),
  };
}

export function sharedReader(token: string): ExperimentReader {
  return {
    key: token,
    view: () => get(`/s/e/${token}/view`),
    trials: (filter) =>
      get(`/s/e/${token}/trials?${new URLSearchParams(filter as Record<string, string>)}`),
    run: (runId) => get(`/s/e/${token}/runs/${runId}`),
    event: (runId, seq) => get(`/s/e/${token}/runs/${runId}/events/${seq}`),
  };
}
