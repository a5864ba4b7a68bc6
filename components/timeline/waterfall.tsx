import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
} from "react";
import { indexAfterKey } from "@/components/ui/arrow-keys";
import { Badge } from "@/components/ui/badge";
import type { RunView } from "@/lib/domain/run";
import { liveSpan } from "@/lib/trace/timeline/ticks";
import type { Timeline } from "@/lib/trace/timeline/timeline";
import { Axis, GridLines } from "./axis";
import { type ShownStatus, StatusBadge } from "./status-badge";
import { useFollowEnd } from "./use-follow-end";
import { useNow } from "./use-now";
import { WaterfallFooter } from "./waterfall-footer";
import { WaterfallRow } from "./waterfall-row";

/** A longer run scrolls under its axis, and only the rows in view are rendered. */
const MOST_ROWS_IN_FLOW = 40;
const ROW_PIXELS = 44;

type Props = {
  run: RunView;
  timeline: Timeline;
  status: ShownStatus;
  answerKey?: string;
  selectedKey?: string;
  onSelect: (key: string) => void;
};

export function Waterfall({
  run,
  timeline,
  status,
  answerKey,
  selectedKey,
  onSelect,
}: Props): ReactNode {
  const { rows, untimed } = timeline;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const live = !timeline.end && status !== "reused";
  const now = useNow(run.startedAt, timeline.duration, live);
  const span = live ? liveSpan(now) : Math.max(now, 1);
  const long = rows.length > MOST_ROWS_IN_FLOW;
  const selected = rows.findIndex(({ key }) => key === selectedKey);

  const virtualizer = useVirtualizer({
    enabled: long,
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    overscan: 8,
    initialRect: { width: 0, height: 600 },
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const shown = long ? rows.slice(first, first + items.length) : rows;
  useFollowEnd(scroller, live && long && selected < 0);

  const reveal = useEffectEvent(() => {
    const row = document.getElementById(`${id}${selectedKey}`);
    if (row) row.scrollIntoView({ block: "nearest" });
    else virtualizer.scrollToIndex(selected);
  });
  useEffect(() => {
    if (selectedKey !== undefined) reveal();
  }, [selectedKey]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const next = rows[indexAfterKey(event.key, "vertical", selected, rows.length) ?? -1];
    if (!next) return;
    event.preventDefault();
    onSelect(next.key);
  }

  return (
    <div className="@container/waterfall overflow-clip rounded-lg border bg-surface">
      <div
        className={clsx(
          "sticky top-0 z-1",
          long && "overflow-hidden bg-canvas [scrollbar-gutter:stable]",
        )}
      >
        <Axis span={span} untimed={untimed}>
          <span role="status" className="flex">
            <StatusBadge status={status} />
          </span>
          {status === "doubtful" && (
            <Badge tone="wait" className="ml-1">
              check it
            </Badge>
          )}
        </Axis>
      </div>
      <div
        ref={scroller}
        role="tree"
        aria-label="Timeline"
        aria-busy={rows.length === 0}
        aria-activedescendant={
          shown.some(({ key }) => key === selectedKey) ? `${id}${selectedKey}` : undefined
        }
        tabIndex={0}
        onKeyDown={onKeyDown}
        className={clsx(
          "isolate -outline-offset-2",
          selected >= 0 && "outline-none",
          long && "max-h-[55dvh] overflow-y-auto [overflow-anchor:none] [scrollbar-gutter:stable]",
        )}
      >
        <div
          className="relative min-h-6.5"
          style={long ? { height: virtualizer.getTotalSize(), paddingTop: items[0]?.start } : {}}
        >
          {!untimed && <GridLines span={span} />}
          {shown.map((row, offset) => (
            <div
              key={row.key}
              ref={long ? virtualizer.measureElement : undefined}
              data-index={first + offset}
              className={clsx(row.kind === "step" && first + offset > 0 && "border-t")}
            >
              <WaterfallRow
                id={`${id}${row.key}`}
                runId={run.id}
                row={row}
                span={span}
                untimed={untimed}
                now={"from" in row && row.to === undefined ? now : undefined}
                selected={row.key === selectedKey}
                isAnswer={row.key === answerKey}
                onSelect={onSelect}
              />
            </div>
          ))}
        </div>
      </div>
      <WaterfallFooter timeline={timeline} setup={run.setup} />
    </div>
  );
}
