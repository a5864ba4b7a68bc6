import clsx from "clsx";
import type { ReactNode } from "react";
import { formatDuration } from "@/lib/trace/format";
import { ticksOf } from "@/lib/trace/timeline/ticks";
import { percent } from "./bar";

/** Name, track and duration: the axis and every row share them. */
export const COLUMNS = "grid grid-cols-[clamp(9.5rem,36%,20rem)_minmax(0,1fr)_3.75rem]";

const MOST_TICKS = 5;

type Props = { span: number; untimed: boolean; children: ReactNode };

export function Axis({ span, untimed, children }: Props): ReactNode {
  return (
    <div className={clsx(COLUMNS, "h-7 items-center border-b bg-canvas text-2xs text-faint")}>
      <div className="flex min-w-0 pl-2">{children}</div>
      {untimed && <p className="col-span-2 mx-2 truncate">Order only: no times recorded</p>}
      <div aria-hidden className="relative mx-2 h-4 empty:hidden">
        {!untimed &&
          ticksOf(span, MOST_TICKS).map((tick) => (
            <span
              key={tick}
              style={{ left: percent(tick, span) }}
              className="absolute -translate-x-1/2 whitespace-nowrap tabular-nums @max-md/waterfall:even:hidden"
            >
              {tick === 0 ? "0" : formatDuration(tick)}
            </span>
          ))}
      </div>
    </div>
  );
}

/** Drawn behind the rows. */
export function GridLines({ span }: { span: number }): ReactNode {
  return (
    <div aria-hidden className={clsx(COLUMNS, "absolute inset-0")}>
      <div className="relative col-start-2 mx-2">
        {ticksOf(span, MOST_TICKS).map((tick) => (
          <span
            key={tick}
            style={{ left: percent(tick, span) }}
            className="absolute inset-y-0 border-line/60 border-l"
          />
        ))}
      </div>
    </div>
  );
}
