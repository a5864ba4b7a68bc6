"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { fetchOperation } from "@/components/api/client";
import { Callout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { RunView } from "@/lib/domain/run";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { ShareHeader } from "./share-header";
import { SharedRun } from "./shared-run";

/** The browser fetches and renders a long conversation, because rendering it would block the server. */
export function LongSharedRun({ token, canFork }: { token: string; canFork: boolean }): ReactNode {
  const path = `/s/${token}/turns`;
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: async () => parseJsonOrThrow<RunView[]>(await (await fetchOperation(path)).text()),
    structuralSharing: false,
  });
  if (data) return <SharedRun token={token} conversation={data} canFork={canFork} />;
  return (
    <>
      <ShareHeader />
      <main className="grid grow place-items-center p-4 text-muted">
        {error ? <Callout tone="failure">{error.message}</Callout> : <Spinner />}
      </main>
    </>
  );
}
