"use client";

import { type ReactNode, useMemo } from "react";
import { ShareHeader } from "@/components/share/share-header";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { ExperimentResults } from "./experiment-results";
import { sharedReader } from "./reader";
import { useExperiment } from "./use-experiment";

export function SharedExperiment({
  token,
  initial,
}: {
  token: string;
  initial: ExperimentView;
}): ReactNode {
  const reader = useMemo(() => sharedReader(token), [token]);
  const { view = initial, error } = useExperiment(
    initial.status === "running" ? reader : undefined,
  );
  return (
    <>
      <ShareHeader title="Shared experiment" />
      <ExperimentResults view={view} reader={reader} error={error} />
    </>
  );
}
