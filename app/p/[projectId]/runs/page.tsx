import { History } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { RunList } from "@/components/run/run-list";
import { ImportTranscriptsButton } from "@/components/transcripts/transcript-import";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export const metadata: Metadata = { title: "Runs" };

const PAGE_SIZE = 50;

type Props = {
  params: Promise<{ projectId: string }>;
  searchParams: Promise<{ before?: string | string[] }>;
};

export default async function RunsPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { projectId } = await params;
  const [before] = [(await searchParams).before].flat();
  const whetstone = await getWhetstone();
  const { runs, more } = await whetstone.runs.list(projectId, { before, limit: PAGE_SIZE });
  const here = `/p/${projectId}/runs`;

  if (runs.length === 0 && !before) {
    return (
      <main className="flex grow">
        <EmptyState
          icon={<History />}
          title="No runs yet"
          action={
            <>
              <Link href={`/p/${projectId}`} className={buttonClass({ variant: "primary" })}>
                Ask a question
              </Link>
              <ImportTranscriptsButton />
            </>
          }
        >
          Every question that you ask in the workbench is kept here, with its timeline.
        </EmptyState>
      </main>
    );
  }
  return (
    <main className="min-h-0 grow overflow-auto">
      <div className="mx-auto flex max-w-6xl flex-col gap-3 p-3 sm:p-6">
        <div className="flex items-center justify-between gap-2">
          <h1 className="font-semibold text-lg">Runs</h1>
          <ImportTranscriptsButton />
        </div>
        <div className="overflow-hidden rounded-lg border">
          <RunList runs={runs} />
        </div>
        {(before || more) && (
          <nav aria-label="Pages of runs" className="flex justify-end gap-2">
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
      </div>
    </main>
  );
}
