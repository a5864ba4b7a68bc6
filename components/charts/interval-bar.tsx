import type { ReactNode } from "react";
import type { Rate } from "@/lib/domain/experiment-results";
import { formatPercent } from "@/lib/trace/format";

/** A rate and its interval, in figures and on a track from 0 to 100%. */
export function IntervalBar({ value, colour }: { value: Rate; colour: string }): ReactNode {
  const { rate, low, high } = value;
  return (
    <div className="min-w-28 tabular-nums">
      <p className="whitespace-nowrap">
        <span className="font-semibold text-base">{formatPercent(rate)}</span>{" "}
        <span className="text-faint text-xs" title="95% interval">
          {Math.round(low * 100)}–{formatPercent(high)}
        </span>
      </p>
      <svg aria-hidden="true" className="h-3 w-full overflow-visible" style={{ color: colour }}>
        <rect y="5" width="100%" height="2" rx="1" className="fill-line" />
        <rect
          x={`${low * 100}%`}
          y="3"
          width={`${(high - low) * 100}%`}
          height="6"
          rx="3"
          fill="currentColor"
          opacity="0.35"
        />
        <circle cx={`${rate * 100}%`} cy="6" r="4" fill="currentColor" />
      </svg>
    </div>
  );
}
