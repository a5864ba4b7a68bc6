import clsx from "clsx";
import { Check, CornerDownRight, Ellipsis, Shield, Sparkle, X } from "lucide-react";
import { memo, type ReactNode, use } from "react";
import { Spinner } from "@/components/ui/spinner";
import { formatDuration } from "@/lib/trace/format";
import { describeSilence } from "@/lib/trace/silence";
import type { Row } from "@/lib/trace/timeline/rows";
import { Approval } from "./approval";
import { COLUMNS } from "./axis";
import { Bar } from "./bar";
import { ResultForm } from "./result-form";
import { RowDetail } from "./row-detail";
import { StepsBeforeContext } from "./steps-before";
import { ViewerActionsContext } from "./viewer-actions";

const INDENT_REM = 1.25;
const DEEPEST_INDENT = 4;

const NOTE_TITLES: Record<string, string> = { guard: "Guard", user: "Your edit" };

export function titleOf(row: Row, stepsBefore: number): string {
  if (row.kind === "step") return `Model step ${stepsBefore + row.start.step}`;
  if (row.kind === "note") return NOTE_TITLES[row.notice.from] ?? "Notice";
  return (row.kind === "call" ? row.start.name : row.name) || "(no name)";
}

export function RowIcon({ row }: { row: Row }): ReactNode {
  if (row.kind === "note") return <Shield className="text-wait" />;
  if (row.kind === "draft") return <Ellipsis className="text-faint" />;
  if (row.kind === "step") return <Sparkle className="text-model" />;
  if (!row.end) return <Spinner label="running" className="text-tool" />;
  return row.end.outcome === "ok" ? (
    <Check role="img" aria-label="ok" className="text-tool" />
  ) : (
    <X role="img" aria-label="failed" className="text-failure" />
  );
}

type Props = {
  id: string;
  runId: string;
  row: Row;
  span: number;
  untimed: boolean;
  /** Only for a row that is still open, so that a clock tick does not render the finished rows again. */
  now?: number;
  selected: boolean;
  /** Its text is shown whole below the waterfall. */
  isAnswer: boolean;
  onSelect: (key: string) => void;
};

export const WaterfallRow = memo(function WaterfallRow({
  id,
  runId,
  row,
  span,
  untimed,
  now = 0,
  selected,
  isAnswer,
  onSelect,
}: Props): ReactNode {
  const { approve, answer } = use(ViewerActionsContext);
  const title = titleOf(row, use(StepsBeforeContext));
  const depth = row.kind === "call" ? row.depth : row.kind === "draft" ? 1 : 0;
  const indent = depth === 0 ? 0.5 : Math.min(depth, DEEPEST_INDENT) * INDENT_REM;
  const awaited = row.kind === "call" && !row.end && row.segments.at(-1)?.kind;
  const silence = row.kind === "step" && !row.end && describeSilence(now - row.silentSince);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles the keys
    // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row
    <div
      id={id}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      onClick={() => onSelect(row.key)}
      className={clsx(
        "relative scroll-mt-7 cursor-default",
        selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-hover/60",
      )}
    >
      <div className={clsx(COLUMNS, "h-6.5 items-center")}>
        <div className="flex min-w-0 items-center gap-1.5" style={{ paddingLeft: `${indent}rem` }}>
          {depth > 1 && <CornerDownRight className="-ml-4.5 size-3! text-faint" />}
          <RowIcon row={row} />
          <span
            title={title}
            className={clsx("truncate text-xs", depth > 0 ? "font-medium font-mono" : "text-muted")}
          >
            {title}
          </span>
        </div>
        {"segments" in row && (
          <>
            <Bar segments={row.segments} span={span} now={now} untimed={untimed} />
            <span className="whitespace-nowrap pr-2 text-right text-2xs text-muted tabular-nums">
              {!untimed && formatDuration((row.to ?? now) - row.from)}
            </span>
          </>
        )}
      </div>
      <div
        style={{ paddingLeft: `${indent + 1.25}rem` }}
        className="-mt-0.5 flex flex-col gap-0.5 pr-2 pb-1 text-muted text-xs empty:hidden"
      >
        <RowDetail row={row} isAnswer={isAnswer} />
        {silence && <span className="font-medium text-wait tabular-nums">{silence}</span>}
        {awaited === "result" && row.kind === "call" && (
          <>
            <span className="font-medium text-wait">
              This call waits for a result, typed by hand.
            </span>
            {answer && <ResultForm onReply={(reply) => answer(runId, row.start.callId, reply)} />}
          </>
        )}
        {awaited === "approval" && row.kind === "call" && (
          <Approval
            onAnswer={approve && ((allowed) => approve(runId, row.start.callId, allowed))}
          />
        )}
      </div>
    </div>
  );
});
