"use client";

import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";
import { Callout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { RunView } from "@/lib/domain/run";
import { ShareHeader } from "./share-header";
import { SharedRun } from "./shared-run";

/** The browser fetches and draws a long conversation, since drawing it would hold up the server. */
export function LongSharedRun({ token, canFork }: { token: string; canFork: boolean }): ReactNode {
  const { value, error } = useRequest<RunView[]>(`/s/${token}/turns`);
  if (value) return <SharedRun token={token} conversation={value} canFork={canFork} />;
  return (
    <>
      <ShareHeader />
      <main className="grid grow place-items-center p-4 text-muted">
        {error ? <Callout tone="failure">{error}</Callout> : <Spinner />}
      </main>
    </>
  );
}
