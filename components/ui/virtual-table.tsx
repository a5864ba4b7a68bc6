"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useRef } from "react";

const ROW_HEIGHT = 36;

/** For the one button or link that a click anywhere in its row opens. */
export const ROW_OPENER =
  "block w-full truncate text-left outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2 focus-visible:after:outline-solid";

type Props<Row> = {
  label: string;
  /** The `th` cells, which set the columns' widths. */
  head: ReactNode;
  rows: Row[];
  /** A row's `td` cells, one line high. */
  cells: (row: Row) => ReactNode;
  /** Shown in place of rows when there are none. */
  empty?: ReactNode;
  /** Bound its height. */
  className?: string;
};

/** Only the rows in view are rendered. */
export function VirtualTable<Row extends { id: string }>({
  label,
  head,
  rows,
  cells,
  empty,
  className,
}: Props<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: { width: 0, height: 900 },
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();
  const above = items[0]?.start ?? 0;
  const below = virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0);
  return (
    <div
      ref={scroller}
      className={clsx(
        "scroll-pt-8 overflow-auto rounded-lg border [overflow-anchor:none]",
        className,
      )}
    >
      <table
        aria-label={label}
        aria-rowcount={rows.length + 1}
        className="w-full table-fixed border-separate border-spacing-0 text-left [&_:is(td,th)]:px-3"
      >
        <thead className="eyebrow sticky top-0 z-10 bg-canvas">
          <tr className="h-8 *:truncate *:border-b *:font-medium">{head}</tr>
        </thead>
        <tbody>
          {above > 0 && <tr style={{ height: above }} />}
          {items.map(({ index }) => {
            const row = rows[index] as Row;
            return (
              <tr
                key={row.id}
                aria-rowindex={index + 2}
                className="relative h-9 *:truncate not-last:*:border-b hover:bg-hover"
              >
                {cells(row)}
              </tr>
            );
          })}
          {below > 0 && <tr style={{ height: below }} />}
        </tbody>
      </table>
      {rows.length === 0 && <p className="px-3 py-8 text-center text-muted">{empty}</p>}
    </div>
  );
}
