import clsx from "clsx";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/timeline/status-badge";
import { Checkbox } from "@/components/ui/checkbox";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import type { RunSummary } from "@/lib/domain/run";
import { modelLabel } from "@/lib/models/providers";
import { formatDuration } from "@/lib/trace/format";
import { toggled } from "@/lib/utils/collections";

type Props = { runs: RunSummary[]; chosen: string[]; onChoose: (runIds: string[]) => void };

const TICK = "relative z-1 -mx-3 flex! h-8 pl-3";

export function RunList({ runs, chosen, onChoose }: Props): ReactNode {
  return (
    <table className="w-full table-fixed text-left [&_:is(td,th)]:px-3">
      <thead className="eyebrow bg-canvas">
        <tr className="h-8 *:font-medium">
          <th className="w-8">
            <Checkbox
              label={<span className="sr-only">Select all on this page</span>}
              className={TICK}
              checked={chosen.length === runs.length}
              onChange={(on) => onChoose(on ? runs.map(({ id }) => id) : [])}
            />
          </th>
          <th className="w-11 sm:w-33">
            <span className="max-sm:sr-only">Status</span>
          </th>
          <th>Question</th>
          <th className="w-16 text-right max-sm:hidden">Calls</th>
          <th className="w-16 text-right max-sm:hidden">Failed</th>
          <th className="w-22 text-right max-lg:hidden">Duration</th>
          <th className="w-35 text-right max-md:hidden">Started</th>
        </tr>
      </thead>
      <tbody className="[&_.text-right]:tabular-nums">
        {runs.map((run) => (
          <tr
            key={run.id}
            className="relative h-12 border-t hover:bg-hover has-checked:bg-accent-soft"
          >
            <td>
              <Checkbox
                label={<span className="sr-only">Select {run.prompt}</span>}
                className={TICK}
                checked={chosen.includes(run.id)}
                onChange={(on) => onChoose(toggled(chosen, run.id, on))}
              />
            </td>
            <td>
              <div className="flex max-sm:*:gap-0 max-sm:*:text-[0px]">
                <StatusBadge status={run.status} />
              </div>
            </td>
            <td className="truncate">
              <Link
                href={`/p/${run.projectId}/runs/${run.id}`}
                className="outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2 focus-visible:after:outline-solid"
              >
                {run.prompt || "(no question)"}
              </Link>
              <p className="truncate text-muted text-xs">
                {run.title ?? run.variant} · {modelLabel(run.model)}
              </p>
            </td>
            <td className="text-right text-muted max-sm:hidden">{run.calls}</td>
            <td
              className={clsx(
                "text-right max-sm:hidden",
                run.failedCalls > 0 ? "font-semibold text-failure" : "text-faint",
              )}
            >
              {run.failedCalls}
            </td>
            <td className="whitespace-nowrap text-right text-muted max-lg:hidden">
              {run.durationMs !== undefined && formatDuration(run.durationMs)}
            </td>
            <td className="whitespace-nowrap text-right text-muted max-md:hidden">
              <LocalTime at={run.startedAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
