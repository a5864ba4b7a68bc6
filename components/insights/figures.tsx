import type { ReactNode } from "react";
import type { ReportedSum, Totals } from "@/lib/domain/insights";
import { formatCost, formatPercent } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";
import { whole } from "./labels";

const compact = (count: number): string =>
  count < 100_000
    ? whole(count)
    : count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

/** If only some replies reported a value, the sum is a lower bound. If none did, it is unknown. */
function known(sums: ReportedSum[], replies: number, format: (total: number) => string): string {
  if (sums.every((sum) => sum.replies === 0)) return "Unknown";
  const total = sums.reduce((all, sum) => all + sum.total, 0);
  return (sums.some((sum) => sum.replies < replies) ? "≥ " : "") + format(total);
}

export const tokensText = ({ inputTokens, outputTokens, replies }: Totals): string =>
  known([inputTokens, outputTokens], replies, compact);
export const costText = ({ costUsd, replies }: Totals): string =>
  known([costUsd], replies, formatCost);
export const successText = ({ calls, failed }: Pick<Totals, "calls" | "failed">): string =>
  calls > 0 ? formatPercent(1 - failed / calls) : "–";

export function Figures({ totals }: { totals: Totals }): ReactNode {
  const {
    runs,
    completed,
    calls,
    failed,
    mocked,
    injected,
    replies,
    inputTokens,
    outputTokens,
    costUsd,
  } = totals;
  const missing = ({ replies: reported }: ReportedSum, what: string): string | undefined =>
    reported < replies
      ? `${whole(replies - reported)} of ${whole(replies)} replies had no ${what}`
      : undefined;
  const figures = [
    [
      "Success rate",
      successText(totals),
      `${whole(failed)} failed${injected > 0 ? `, ${whole(injected)} of them injected` : ""}${mocked > 0 ? "; counts answers by mocks" : ""}`,
    ],
    ["Calls", whole(calls), mocked > 0 ? `${whole(mocked)} answered by mocks` : undefined],
    ["Runs", whole(runs), `${whole(completed)} completed`],
    [
      "Tokens",
      tokensText(totals),
      missing(inputTokens, "count") ??
        `${compact(inputTokens.total)} in, ${compact(outputTokens.total)} out`,
    ],
    [
      "Cost",
      costText(totals),
      missing(costUsd, "price") ?? `Estimated, for ${plural(replies, "model step")}`,
    ],
  ];
  return (
    <dl className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      {figures.map(([label, figure, note]) => (
        <div key={label} className="grow basis-40 bg-surface px-3.5 py-3">
          <dt className="eyebrow">{label}</dt>
          <dd className="font-semibold text-xl tabular-nums">{figure}</dd>
          <dd className="text-muted text-xs">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
