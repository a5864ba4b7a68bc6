import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import type { ExperimentStatus } from "@/lib/domain/experiment";

const SHORTEST_INTERVAL_MS = 300;
const LONGEST_INTERVAL_MS = 3_000;
/** The results of a large experiment are slow to compute, and polling must not slow its trials. */
const INTERVAL_PER_REQUEST_MS = 4;

/** Polls an experiment or an optimization until it ends. The last view stays after an error. */
export function useExperiment<View extends { status: ExperimentStatus }>(
  reader: { key: string; view: () => Promise<View> } | undefined,
): { view?: View; error?: string; refresh: () => void } {
  const requestMs = useRef(0);
  const { data, error, refetch } = useQuery({
    queryKey: ["experiment", reader?.key],
    queryFn: reader
      ? async () => {
          const start = performance.now();
          const view = await reader.view();
          requestMs.current = performance.now() - start;
          return view;
        }
      : skipToken,
    placeholderData: keepPreviousData,
    refetchIntervalInBackground: true,
    refetchInterval({ state }) {
      if (state.error) return LONGEST_INTERVAL_MS;
      const interval = Math.max(SHORTEST_INTERVAL_MS, requestMs.current * INTERVAL_PER_REQUEST_MS);
      return state.data?.status === "running" && Math.min(interval, LONGEST_INTERVAL_MS);
    },
  });
  return { view: data, error: error?.message, refresh: () => void refetch() };
}
