import { useEffect, useMemo, useState } from "react";
import type { RunView } from "@/lib/domain/run";
import { hasEnded } from "@/lib/trace/append-events";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import type { ViewerActions } from "./viewer-actions";

/** By run id. They are computed again when a run starts or ends, and not for each of its events. */
export function useDiagnoses(
  runs: RunView[],
  loadQuietFailures: ViewerActions["loadQuietFailures"],
): Map<string, Diagnosis[]> {
  const last = runs.at(-1);
  const endedId = last && hasEnded(last.events) ? last.id : undefined;
  const [quiet, setQuiet] = useState<Record<string, Diagnosis[]>>();
  useEffect(() => {
    if (endedId === undefined) return;
    let isWanted = true;
    // The run is shown without them if they cannot be loaded.
    loadQuietFailures?.(endedId).then(
      (found) => isWanted && setQuiet(found),
      () => {},
    );
    return () => {
      isWanted = false;
    };
  }, [endedId, loadQuietFailures]);
  // The earlier runs can change only when the last run does.
  const found = useMemo(() => diagnose(runs.map(({ events }) => events)), [last?.id, endedId]);
  return useMemo(
    () =>
      new Map(
        runs.map(({ id }, at) => [
          id,
          quiet?.[id] ? [...quiet[id], ...(found[at] ?? [])] : (found[at] ?? []),
        ]),
      ),
    [found, quiet],
  );
}
