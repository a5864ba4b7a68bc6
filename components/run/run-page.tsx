"use client";

import { ArrowLeft } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { ShareButton } from "@/components/share/share-button";
import { ConnectionNotice } from "@/components/timeline/connection-notice";
import { RunSetup } from "@/components/timeline/run-setup";
import { RunViewer } from "@/components/timeline/run-viewer";
import { useLiveRuns } from "@/components/timeline/use-live-runs";
import { buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import type { RunView } from "@/lib/domain/run";
import { ChosenRunsActions } from "./chosen-runs-actions";
import { StopButton } from "./composer";
import { streamOf } from "./run-requests";
import { useOpenTool } from "./use-open-tool";
import { useRowInUrl } from "./use-row-in-url";
import { useRunControls } from "./use-run-controls";

type Props = { projectId: string; run: RunView; title: string; conversation: RunView[] };

/** One run, after the turns that led to it. */
export function RunPage({ projectId, run, title, conversation }: Props): ReactNode {
  const { runs, running, connection } = useLiveRuns(conversation, streamOf);
  const [error, setError] = useState<string>();
  const router = useRouter();
  const row = useRowInUrl(conversation, run.id);
  const workbench = `/p/${projectId}?run=${run.id}`;
  const openTool = useOpenTool(run.id);
  const controls = useRunControls(openTool, setError);
  return (
    <main className="flex min-h-0 grow flex-col">
      <div className="@container flex h-10 shrink-0 items-center gap-1.5 border-b px-1.5">
        <Link href={`/p/${projectId}/runs`} className={buttonClass({ variant: "ghost" })}>
          <ArrowLeft />
          All runs
        </Link>
        <h1 className="truncate text-muted max-sm:sr-only">
          {title} · <LocalTime at={run.startedAt} />
        </h1>
        <span className="grow" />
        {running && <StopButton onStop={() => controls.stop(run.id)} />}
        <ChosenRunsActions
          projectId={projectId}
          choice={[run.id]}
          onDeleted={() => router.replace(`/p/${projectId}/runs`)}
        />
        <Link href={workbench} className={buttonClass()}>
          Continue<span className="-ml-0.5 max-sm:sr-only"> in the workbench</span>
        </Link>
        <ShareButton runId={run.id} />
      </div>
      <ConnectionNotice connection={connection} />
      <ErrorCallout error={error} className="m-2" />
      <RunViewer {...row} runs={runs} actions={controls} intro={<RunSetup run={run} />} />
    </main>
  );
}
