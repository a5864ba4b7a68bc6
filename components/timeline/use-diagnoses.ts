import { useMemo } from "react";
import type { RunView } from "@/lib/domain/run";
import { hasEnded } from "@/lib/trace/append-events";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";

/** By run id. They are computed again when a run starts or ends, and not for each of its events. */
export function useDiagnoses(runs: RunView[]): Map<string, Diagnosis[]> {
  const last = runs.at(-1);
  // The earlier runs can change only when the last run does.
  return useMemo(() => {
    const found = diagnose(runs.map(({ events }) => events));
    return new Map(runs.map(({ id }, index) => [id, found[index] ?? []]));
  }, [last?.id, last && hasEnded(last.events)]);
}
