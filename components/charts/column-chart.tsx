import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/navigation";
import { Swatch } from "./swatch";

/** `values` has one number for each part of the chart. `title` describes them in words. */
type Column = { key: number; label: string; title: string; values: number[]; href: string };

const MOST_LABELS = 4;

type Props = { label: string; parts: { label: string; colour: string }[]; columns: Column[] };

/** Stacked columns, the first part at the bottom. Each column that is not empty is a link. */
export function ColumnChart({ label, parts, columns }: Props): ReactNode {
  const totalOf = ({ values }: Column): number => values.reduce((sum, value) => sum + value, 0);
  const max = Math.max(1, ...columns.map(totalOf));
  const labelEvery = Math.ceil(columns.length / MOST_LABELS);
  return (
    <figure
      aria-label={label}
      className="flex min-w-0 flex-col gap-1 text-2xs text-faint tabular-nums"
    >
      <div className="flex gap-4">
        <span className="grow">{max.toLocaleString("en")}</span>
        {parts.map(({ label, colour }) => (
          <span key={label} className="flex items-center gap-1.5 text-muted">
            <Swatch colour={colour} />
            {label}
          </span>
        ))}
      </div>
      <div className="mb-5 flex h-36 border-y [border-top-style:dashed]">
        {columns.map((column, index) => (
          <div key={column.key} className="relative min-w-0 flex-1">
            {totalOf(column) > 0 && (
              <Link
                href={column.href}
                title={column.title}
                aria-label={column.title}
                className="flex h-full flex-col-reverse items-center gap-px px-[12%] hover:bg-hover"
              >
                {parts.map(({ label, colour }, part) => {
                  const value = column.values[part] ?? 0;
                  const style = { height: `${(value / max) * 100}%`, background: colour };
                  return (
                    value > 0 && (
                      <span
                        key={label}
                        className="min-h-0.5 w-full max-w-10 last:rounded-t-xs"
                        style={style}
                      />
                    )
                  );
                })}
              </Link>
            )}
            {(columns.length - 1 - index) % labelEvery === 0 && index >= labelEvery / 2 && (
              <span
                className={clsx(
                  "absolute top-full right-0 mt-1 whitespace-nowrap",
                  (columns.length - 1 - index) % (2 * labelEvery) !== 0 && "max-sm:hidden",
                )}
              >
                {column.label}
              </span>
            )}
          </div>
        ))}
      </div>
    </figure>
  );
}
