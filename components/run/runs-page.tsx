"use client";

import { useQuery } from "@tanstack/react-query";
import { Columns2, History } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { ImportTranscriptsButton } from "@/components/transcripts/transcript-import";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/navigation";
import { Page } from "@/components/ui/page";
import type { RunSummaryPage } from "@/lib/domain/run";
import { ChosenRunsActions } from "./chosen-runs-actions";
import { compareUrl } from "./compare-url";
import { NothingYet } from "./nothing-yet";
import { RunList } from "./run-list";

type Props = { projectId: string; before?: string; rendered: RunSummaryPage };

const LIVE_MS = 1_000;
/** Another tab, a command or a colleague may start a run. */
const IDLE_MS = 5_000;

export function RunsPage({ projectId, before, rendered }: Props): ReactNode {
  const router = useRouter();
  const { data, refetch } = useQuery(
    queries.runs.list.queryOptions({
      input: { projectId, before },
      initialData: rendered,
      refetchInterval: ({ state }) =>
        state.data?.runs.some(({ durationMs }) => durationMs === undefined) ? LIVE_MS : IDLE_MS,
    }),
  );
  const { runs, more } = data;
  const [ticked, setTicked] = useState<string[] | "all">([]);
  const chosen = runs.map(({ id }) => id).filter((id) => ticked === "all" || ticked.includes(id));
  const [later, earlier] = chosen;
  const here = `/p/${projectId}/runs`;

  if (runs.length === 0 && !before) {
    return (
      <main className="flex grow">
        <NothingYet icon={<History />} title="No runs yet">
          Every question that you ask in the workbench is kept here, with its timeline.
        </NothingYet>
      </main>
    );
  }

  function onDeleted(): void {
    setTicked([]);
    if (before) router.push(here);
    else refetch();
  }

  return (
    <Page className="pt-0 sm:pt-3">
      <div className="sticky top-0 z-10 flex flex-wrap items-center justify-end gap-1.5 bg-surface py-3">
        <h1 className="mr-auto font-semibold text-lg">Runs</h1>
        {chosen.length === 0 ? (
          <ImportTranscriptsButton />
        ) : (
          <>
            <p role="status" className="mr-1.5 text-muted">
              {ticked === "all" ? "Every run" : chosen.length} selected
            </p>
            {ticked !== "all" && chosen.length === runs.length && (more || before) && (
              <Button onClick={() => setTicked("all")}>Select every page</Button>
            )}
            {chosen.length === 2 && earlier && later && (
              <Link href={compareUrl(projectId, earlier, later)} className={buttonClass()}>
                <Columns2 />
                Compare
              </Link>
            )}
            <ChosenRunsActions
              projectId={projectId}
              choice={ticked === "all" ? ticked : chosen}
              onDeleted={onDeleted}
            />
          </>
        )}
      </div>
      <div className="overflow-hidden rounded-lg border">
        <RunList runs={runs} chosen={chosen} onChoose={setTicked} />
      </div>
      {(before || more) && (
        <nav aria-label="Pages of runs" className="mt-3 flex justify-end gap-2">
          {before && (
            <Link href={here} className={buttonClass()}>
              Newest
            </Link>
          )}
          {more && (
            <Link href={`${here}?before=${runs.at(-1)?.id}`} className={buttonClass()}>
              Older
            </Link>
          )}
        </nav>
      )}
    </Page>
  );
}
