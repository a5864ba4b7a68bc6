"use client";

import { type ReactNode, useMemo } from "react";
import { ShareHeader } from "@/components/share/share-header";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { ExperimentResults } from "./experiment-results";
import { sharedRoutes } from "./routes";
import { useExperiment } from "./use-experiment";

export function SharedExperiment({
  token,
  initial,
}: {
  token: string;
  initial: ExperimentView;
}): ReactNode {
  const routes = useMemo(() => sharedRoutes(token), [token]);
  const { view = initial, error } = useExperiment(
    initial.status === "running" ? routes.view : undefined,
    initial,
  );
  return (
    <>
      <ShareHeader title="Shared experiment" />
      <ExperimentResults view={view} routes={routes} error={error} />
    </>
  );
}
