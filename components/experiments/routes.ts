/** Where an experiment's parts are read: by its owner, or through a link. */
export type Routes = {
  view: string;
  trials: string;
  /** A run's events are below it. */
  run: (runId: string) => string;
};

export function ownRoutes(experimentId: string): Routes {
  const view = `/api/experiments/${experimentId}`;
  return {
    view,
    trials: `${view}/trials`,
    run: (runId) => `/api/runs/${encodeURIComponent(runId)}`,
  };
}

export function sharedRoutes(token: string): Routes {
  const base = `/s/e/${token}`;
  return {
    view: `${base}/view`,
    trials: `${base}/trials`,
    run: (runId) => `${base}/runs/${encodeURIComponent(runId)}`,
  };
}
