import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { InlineCode } from "@/components/ui/inline-code";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import { Spinner } from "@/components/ui/spinner";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { Fix } from "@/lib/domain/insights";
import { plural } from "@/lib/utils/phrases";
import { logUrlOf } from "./log-url";

type Props = {
  projectId: string;
  scope: string;
  fix: Fix;
  onLeave?: () => void;
  onClose: () => void;
};

/** The runs that a fix counts. Each opens at the step or call that went wrong. */
export default function CauseRunsDialog(props: Props): ReactNode {
  const { projectId, scope, fix, onLeave, onClose } = props;
  const filters = Object.fromEntries(new URLSearchParams(scope));
  const { data, error, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery(
    queries.insights.runsWithCause.infiniteOptions({
      input: (before: string | undefined) => ({ ...filters, projectId, cause: fix.id, before }),
      initialPageParam: undefined,
      getNextPageParam: ({ runs, more }) => (more ? runs.at(-1)?.id : undefined),
    }),
  );
  return (
    <Dialog
      size="xl"
      title={`${plural(fix.runs, "run")} with this cause`}
      description={<InlineCode text={fix.title} />}
      onClose={onClose}
      footer={
        <>
          <p className="grow basis-56 text-muted text-xs">
            Open one and choose “It should have called…” to keep it as a case.
          </p>
          {isFetching && <Spinner label="Loading" />}
          {fix.filter && (
            <Link
              href={logUrlOf(projectId, scope, fix.filter)}
              className={buttonClass({ variant: "ghost" })}
              onClick={onLeave}
            >
              Search the call log
            </Link>
          )}
          {hasNextPage && <Button onClick={() => fetchNextPage()}>Show older runs</Button>}
        </>
      }
    >
      <ErrorCallout error={error?.message} />
      <VirtualTable
        label="Runs with this cause"
        className="max-h-[55dvh]"
        rows={data?.pages.flatMap(({ runs }) => runs) ?? []}
        head={
          <>
            <th>Question</th>
            <th className="max-sm:hidden">What happened</th>
            <th className="w-35 text-right max-md:hidden">Started</th>
          </>
        }
        cells={({ id, row, prompt, message, startedAt }) => (
          <>
            <td>
              <Link
                href={`/p/${projectId}/runs/${id}?row=${row}`}
                className={ROW_OPENER}
                onClick={onLeave}
              >
                {prompt || "(no question)"}
              </Link>
            </td>
            <td className="text-muted text-xs max-sm:hidden">
              <InlineCode text={message} />
            </td>
            <td className="text-right text-muted tabular-nums max-md:hidden">
              <LocalTime at={startedAt} />
            </td>
          </>
        )}
      />
    </Dialog>
  );
}
