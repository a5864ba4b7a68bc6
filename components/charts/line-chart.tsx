import { Fragment, type ReactNode } from "react";
import { formatPercent } from "@/lib/trace/format";
import { Swatch } from "./swatch";

export type Point = { value: number; low?: number; high?: number };
/** `points` has one entry for each of the chart's steps. A missing entry leaves a gap in the line. */
type Series = { label: string; colour: string; points: (Point | undefined)[] };

const GRID = [0, 0.25, 0.5, 0.75, 1];
const MOST_LABELS = 8;
/** Pixels between the series, sideways, so that equal points do not hide each other. */
const APART = 7;

type Props = {
  label: string;
  /** The labels of the horizontal axis, evenly spaced. */
  steps: string[];
  series: Series[];
};

/** Rates from 0 to 1. Drawn in percentages, so it fills any width without being measured. */
export function LineChart({ label, steps, series }: Props): ReactNode {
  const x = (step: number): string => `${((step + 0.5) / steps.length) * 100}%`;
  const y = (value: number): string => `${(1 - value) * 100}%`;
  const labelEvery = Math.ceil(steps.length / MOST_LABELS);
  return (
    <figure aria-label={label} className="flex min-w-0 flex-col gap-2">
      <div className="pt-2 pb-6 pl-11">
        <svg
          aria-hidden="true"
          className="h-40 w-full overflow-visible fill-faint text-2xs tabular-nums"
        >
          {GRID.map((share) => (
            <Fragment key={share}>
              <line x2="100%" y1={y(share)} y2={y(share)} className="stroke-line" />
              <text x="-8" y={y(share)} dy="4" textAnchor="end">
                {formatPercent(share)}
              </text>
            </Fragment>
          ))}
          {steps.map(
            (step, at) =>
              at % labelEvery === 0 && (
                <text
                  key={step}
                  x={x(at)}
                  y="100%"
                  dy="18"
                  textAnchor="middle"
                  className="max-sm:text-[0.5625rem]"
                >
                  {step}
                </text>
              ),
          )}
          {series.map(({ label, colour, points }, index) => (
            <g
              key={label}
              transform={`translate(${(index - (series.length - 1) / 2) * APART})`}
              stroke={colour}
              fill={colour}
              strokeLinecap="round"
            >
              {points.map((point, at) => {
                if (!point) return null;
                const { value, low = value, high = value } = point;
                const next = points[at + 1];
                return (
                  <g key={steps[at]}>
                    <title>{`${label}, ${steps[at]}: ${formatPercent(value)}`}</title>
                    <line
                      x1={x(at)}
                      x2={x(at)}
                      y1={y(low)}
                      y2={y(high)}
                      strokeWidth="6"
                      opacity="0.25"
                    />
                    {next && (
                      <line
                        x1={x(at)}
                        y1={y(value)}
                        x2={x(at + 1)}
                        y2={y(next.value)}
                        strokeWidth="1.5"
                      />
                    )}
                    <circle cx={x(at)} cy={y(value)} r="3" />
                  </g>
                );
              })}
            </g>
          ))}
        </svg>
      </div>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 pl-11 text-muted text-xs">
        {series.map(({ label, colour, points }) => (
          <li key={label} className="relative flex items-center gap-1.5">
            <Swatch colour={colour} />
            {label}
            <span className="sr-only">
              {points
                .flatMap((point, at) =>
                  point ? `${steps[at]}: ${formatPercent(point.value)}` : [],
                )
                .join(", ")}
            </span>
          </li>
        ))}
      </ul>
    </figure>
  );
}
