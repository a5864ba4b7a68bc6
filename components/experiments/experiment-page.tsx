"use client";

import { Square, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { removeExperiment, resumeExperiment, stopExperiment } from "@/app/actions/experiments";
import { Button, IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useAction } from "@/components/ui/use-action";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { plural } from "@/lib/utils/phrases";
import { ApplyStep } from "./apply-step";
import { ExperimentResults } from "./experiment-results";
import { ResumeButton } from "./resume-button";
import { ownRoutes } from "./routes";
import { ShareExperiment } from "./share-experiment";
import { useExperiment } from "./use-experiment";

type Props = { initial: ExperimentView; sharedAt?: string };

export function ExperimentPage({ initial, sharedAt }: Props): ReactNode {
  const { id, projectId } = initial;
  const router = useRouter();
  const routes = useMemo(() => ownRoutes(id), [id]);
  const { view = initial, error, refresh } = useExperiment(routes.view, initial);
  const { act, busy, error: refusal } = useAction();
  const [deleting, setDeleting] = useState(false);
  const edit = useCallback(
    (toolId: string) => router.push(`/p/${projectId}?tool=${encodeURIComponent(toolId)}`),
    [router, projectId],
  );
  const isRunning = view.status === "running";
  const canResume = !isRunning && (view.status !== "completed" || view.progress.outages > 0);

  function remove(): void {
    setDeleting(false);
    act(async () => {
      const result = await removeExperiment(id);
      if (result.ok) router.replace(`/p/${projectId}/experiments`);
      return result;
    });
  }

  const controls = (
    <div className="flex gap-2">
      {isRunning && (
        <Button disabled={busy} onClick={() => act(() => stopExperiment(id)).then(refresh)}>
          <Square /> Stop
        </Button>
      )}
      {canResume && (
        <ResumeButton
          view={view}
          disabled={busy}
          onResume={(budget) => act(() => resumeExperiment(id, budget)).then(refresh)}
        />
      )}
      <ShareExperiment experimentId={id} sharedAt={sharedAt} />
      <IconButton
        label="Delete this experiment"
        disabled={isRunning || busy}
        onClick={() => setDeleting(true)}
      >
        <Trash2 />
      </IconButton>
      {deleting && (
        <Dialog
          size="sm"
          title="Delete this experiment?"
          description={`Its results, its ${plural(view.progress.done, "run")} and its link go with it, for good. Your cases stay.`}
          onClose={() => setDeleting(false)}
          footer={
            <Button variant="danger" onClick={remove}>
              Delete
            </Button>
          }
        />
      )}
    </div>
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
