import type { ReactNode } from "react";
import { Bar } from "@/components/charts/bar";
import { ColumnChart } from "@/components/charts/column-chart";
import { Link } from "@/components/ui/navigation";
import { Section } from "@/components/ui/section";
import type { CallFilter, Insights } from "@/lib/domain/insights";
import { REACTIONS } from "@/lib/domain/reactions";
import { formatKind } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";
import { periodLabel, timeLabel, whole } from "./labels";
import { useFilter } from "./use-filter";

const FAILED = "var(--color-failure)";
const WORKED = "var(--color-tool)";
const OTHER = "var(--color-faint)";

export function OverTime({ from, to, spanMs, points }: Insights["overTime"]): ReactNode {
  const { logUrl } = useFilter();
  const columns = points.map(({ at, calls, failed }) => ({
    key: at,
    label: timeLabel(at, spanMs),
    title: `${periodLabel(at, at + spanMs)}: ${plural(calls, "call")}, ${whole(failed)} failed`,
    values: [failed, calls - failed],
    href: logUrl({ from: Math.max(at, from), to: Math.min(at + spanMs, to) }),
  }));
  const parts = [
    { label: "Failed", colour: FAILED },
    { label: "Worked", colour: WORKED },
  ];
  return (
    <Section title="Calls over time">
      <ColumnChart label="Calls over time" parts={parts} columns={columns} />
    </Section>
  );
}

type Item = { label: ReactNode; note?: string; calls: number; filter: CallFilter; colour?: string };

function Ranking({
  title,
  items,
  empty,
}: {
  title: string;
  items: Item[];
  empty: string;
}): ReactNode {
  const { logUrl } = useFilter();
  const most = Math.max(...items.map(({ calls }) => calls));
  return (
    <Section title={title}>
      {items.length === 0 && <p className="text-faint">{empty}</p>}
      <ul className="-mx-1.5 empty:hidden">
        {items.map(({ label, note, calls, filter, colour = FAILED }) => (
          <li key={logUrl(filter)}>
            <Link
              href={logUrl(filter)}
              className="flex flex-col gap-0.5 rounded px-1.5 py-1 hover:bg-hover"
            >
              <span className="flex items-baseline gap-2">
                <span className="grow truncate">{label}</span>
                {note && <span className="shrink-0 text-faint text-xs">{note}</span>}
                <span className="font-medium tabular-nums">{whole(calls)}</span>
              </span>
              <Bar share={calls / most} colour={colour} />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Breakdowns({
  insights: { failures, reactions, fields },
}: {
  insights: Insights;
}): ReactNode {
  const some = (count: number, word: string): string | undefined =>
    count > 0 ? `${whole(count)} ${word}` : undefined;
  return (
    <div className="grid gap-7 lg:grid-cols-3">
      <Ranking
        title="Failures by class"
        empty="No call failed."
        items={failures.map(({ outcome, calls, injected }) => ({
          label: formatKind(outcome),
          note: some(injected, "injected"),
          calls,
          filter: { outcome },
        }))}
      />
      <Ranking
        title="Fields that fail most"
        empty="No argument was refused or repaired."
        items={fields.map(({ tool, name, field, refused, repaired }) => ({
          label: (
            <span title={`${name} ${field}`} className="font-mono text-xs">
              <span className="text-muted">{name}</span> {field || "(all arguments)"}
            </span>
          ),
          note: some(repaired, "repaired"),
          calls: refused + repaired,
          filter: { tool, field, injected: "no" },
          colour: refused > 0 ? FAILED : "var(--color-wait)",
        }))}
      />
      <Ranking
        title="What the model did after a failure"
        empty="No call by the model failed."
        items={reactions.map(({ reaction, calls }) => ({
          label: REACTIONS[reaction],
          calls,
          filter: { reaction },
          colour: reaction === "recovered" ? WORKED : OTHER,
        }))}
      />
    </div>
  );
}
