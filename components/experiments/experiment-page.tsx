"use client";

import { type ReactNode, useCallback, useMemo } from "react";
import { removeExperiment, resumeExperiment, stopExperiment } from "@/app/actions/experiments";
import { useAction } from "@/components/api/use-action";
import { useNavigate } from "@/components/ui/navigation";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { plural } from "@/lib/utils/phrases";
import { ApplyStep } from "./apply-step";
import { ExperimentResults } from "./experiment-results";
import { JobControls } from "./job-controls";
import { ResumeButton } from "./resume-button";
import { ownRoutes } from "./routes";
import { ShareExperiment } from "./share-experiment";
import { useExperiment } from "./use-experiment";

type Props = { initial: ExperimentView };

export function ExperimentPage({ initial }: Props): ReactNode {
  const { id, projectId } = initial;
  const navigate = useNavigate();
  const routes = useMemo(() => ownRoutes(id), [id]);
  const { view = initial, error, refresh } = useExperiment(routes.view, initial);
  const { act, busy, error: refusal } = useAction();
  const edit = useCallback(
    (toolId: string) => navigate(`/p/${projectId}?tool=${encodeURIComponent(toolId)}`),
    [navigate, projectId],
  );
  const isRunning = view.status === "running";
  const canResume = !isRunning && (view.status !== "completed" || view.progress.outages > 0);

  const controls = (
    <JobControls
      noun="experiment"
      job={view}
      consequences={`Its results, its ${plural(view.progress.done, "run")} and its link go with it. Your cases stay.`}
      action={{ act, busy }}
      stop={stopExperiment}
      remove={removeExperiment}
      onStopped={refresh}
    >
      {canResume && (
        <ResumeButton
          view={view}
          disabled={busy}
          onResume={(budget) => act(() => resumeExperiment(id, budget)).then(refresh)}
        />
      )}
      <ShareExperiment experimentId={id} />
    </JobControls>
  );

  return (
    <ExperimentResults
      view={view}
      routes={routes}
      error={refusal ?? error}
      controls={controls}
      nextStep={(comparison) => <ApplyStep view={view} comparison={comparison} />}
      onEdit={edit}
    />
  );
}
