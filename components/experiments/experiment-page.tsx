"use client";

import { type ReactNode, useCallback, useMemo } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { useNavigate } from "@/components/ui/navigation";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { plural } from "@/lib/utils/phrases";
import { ApplyStep } from "./apply-step";
import { ExperimentResults } from "./experiment-results";
import { JobControls } from "./job-controls";
import { ownReader } from "./reader";
import { ResumeButton } from "./resume-button";
import { ShareExperiment } from "./share-experiment";
import { useExperiment } from "./use-experiment";

type Props = { initial: ExperimentView };

export function ExperimentPage({ initial }: Props): ReactNode {
  const { id, projectId } = initial;
  const navigate = useNavigate();
  const reader = useMemo(() => ownReader(id), [id]);
  const { view = initial, error, refresh } = useExperiment(reader);
  const { run, busy, error: refusal } = useOperation();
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
      consequences={`Its results, its ${plural(view.progress.done, "run")} and its link will be deleted too. Your cases stay.`}
      action={{ run, busy }}
      operations={api.experiments}
      onStopped={refresh}
    >
      {canResume && (
        <ResumeButton
          view={view}
          disabled={busy}
          onResume={(budget) => run(() => api.experiments.resume({ id, budget })).then(refresh)}
        />
      )}
      <ShareExperiment experimentId={id} />
    </JobControls>
  );

  return (
    <ExperimentResults
      view={view}
      reader={reader}
      error={refusal ?? error}
      controls={controls}
      nextStep={(comparison) => <ApplyStep view={view} comparison={comparison} />}
      onEdit={edit}
    />
  );
}
