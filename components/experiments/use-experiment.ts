import { useEffect, useState } from "react";
import { request } from "@/components/api/request";
import type { ExperimentView } from "@/lib/domain/experiment-results";

const PAUSE_MS = 300;
const PAUSE_AFTER_ERROR_MS = 3_000;
/** A large experiment is slow to sum up, and watching it must not slow it down. */
const PAUSE_FOR_EACH_MS_TAKEN = 4;

type Watched<View> = { view?: View; error?: string };

/** Follows an experiment, or the optimizer, until it ends. The last view stays through an error, and while another loads. */
export function useExperiment<View extends Pick<ExperimentView, "status"> = ExperimentView>(
  url: string | undefined,
  initial?: View,
): Watched<View> & { refresh: () => void } {
  const [watched, setWatched] = useState<Watched<View>>({ view: initial });
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (url === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    async function look(from: string): Promise<void> {
      const askedAt = performance.now();
      const result = await request<View>(from, { signal });
      if (signal.aborted) return;
      setWatched(({ view }) =>
        result.ok ? { view: result.value } : { view, error: result.error },
      );
      if (result.ok && result.value.status !== "running") return;
      const pause = Math.max(PAUSE_MS, (performance.now() - askedAt) * PAUSE_FOR_EACH_MS_TAKEN);
      setTimeout(
        look,
        result.ok ? Math.min(pause, PAUSE_AFTER_ERROR_MS) : PAUSE_AFTER_ERROR_MS,
        from,
      );
    }
    look(url);
    return () => controller.abort();
  }, [url, round]);
  return { ...watched, refresh: () => setRound((before) => before + 1) };
}
