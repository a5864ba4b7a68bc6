"use client";

import { useMutation } from "@tanstack/react-query";
import { Download, GitFork } from "lucide-react";
import { lazy, type ReactNode, useMemo } from "react";
import { api, queries } from "@/components/api/client";
import { ConnectionNotice } from "@/components/timeline/connection-notice";
import { RunSetup } from "@/components/timeline/run-setup";
import { RunViewer } from "@/components/timeline/run-viewer";
import { useLiveRuns } from "@/components/timeline/use-live-runs";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import type { RunView } from "@/lib/domain/run";
import { resultOf } from "@/lib/utils/result";
import { Revoked } from "./revoked";
import { ShareHeader } from "./share-header";

const OfferedTools = lazy(() => import("./offered-tools"));

type Props = { token: string; conversation: RunView[]; canFork: boolean };

export function SharedRun({ token, conversation, canFork }: Props): ReactNode {
  const base = `/s/${token}`;
  const { runs, connection } = useLiveRuns(conversation, () => `${base}/stream`);
  const fork = useMutation(
    queries.shares.fork.mutationOptions({
      onSuccess: ({ projectId, runId = "" }) => location.assign(`/p/${projectId}?run=${runId}`),
    }),
  );
  const actions = useMemo(
    (): ViewerActions => ({
      loadEvent: (runId, seq) => resultOf(api.shared.event({ token, runId, seq })),
    }),
    [token],
  );

  const last = runs.at(-1);
  if (!last || connection === "gone") return <Revoked />;
  return (
    <>
      <ShareHeader>
        {!canFork && (
          <p className="pr-1 text-faint text-xs max-sm:hidden">
            To fork it, drop the download on your own Whetstone
          </p>
        )}
        <a
          href={`${base}/download`}
          download
          title="A file that any Whetstone can import"
          className={buttonClass({ variant: canFork ? "ghost" : "primary" })}
        >
          <Download />
          <span className={canFork ? "max-sm:sr-only" : undefined}>Download</span>
        </a>
        {canFork && (
          <Button
            variant="primary"
            disabled={fork.isPending || fork.isSuccess}
            onClick={() => fork.mutate({ token })}
          >
            <GitFork />
            Fork into my workbench
          </Button>
        )}
      </ShareHeader>
      <main className="flex min-h-0 grow flex-col">
        <ConnectionNotice connection={connection} />
        <ErrorCallout error={fork.error} className="m-2" />
        <RunViewer
          runs={runs}
          actions={actions}
          intro={
            <RunSetup run={last}>
              <Disclosure summary="Tools offered" className="open:pb-2">
                <OfferedTools token={token} />
              </Disclosure>
            </RunSetup>
          }
        />
      </main>
    </>
  );
}
