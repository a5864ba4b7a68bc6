import clsx from "clsx";
import type { ReactNode } from "react";
import type { Confusion } from "@/lib/domain/experiment-results";
import type { Axes, Cell } from "./matrix-axes";

type Props = { cells: Cell[]; axes: Axes; onOpen: (cell: Confusion) => void };

export function ConfusionMatrix({ cells, axes: { rows, columns }, onOpen }: Props): ReactNode {
  const byRow = new Map(rows.map((id) => [id, new Map<string, number>()]));
  for (const { expected, called, count } of cells) byRow.get(expected)?.set(called, count);
  return (
    <div className="max-h-[80dvh] min-w-0 overflow-auto">
      <table
        aria-label="Confusion matrix"
        className="border-separate border-spacing-0 text-2xs tabular-nums"
      >
        <thead className="sticky top-0 z-10 bg-surface">
          <tr>
            <td className="sticky left-0 bg-surface pr-2 pb-1.5 text-right align-bottom text-faint">
              called →<br />
              expected ↓
            </td>
            {columns.map((id) => (
              <th
                key={id}
                scope="col"
                title={id}
                className="pb-1.5 align-bottom font-mono font-normal text-muted"
              >
                <span className="mx-auto block max-h-44 rotate-180 truncate text-left [writing-mode:vertical-rl]">
                  {id}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...byRow].map(([expected, counts]) => {
            const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
            return (
              <tr key={expected} className="group">
                <th
                  scope="row"
                  title={expected}
                  className="sticky left-0 max-w-36 truncate bg-surface pr-2 text-right font-mono font-normal text-muted group-hover:text-ink sm:max-w-56"
                >
                  {expected}
                </th>
                {columns.map((called) => {
                  const count = counts.get(called) ?? 0;
                  const isRight = called === expected;
                  const tint = `var(--color-${isRight ? "success" : "failure"}) ${14 + (count / total) * 36}%`;
                  return (
                    <td
                      key={called}
                      className={clsx(
                        "h-7 min-w-7.5 rounded border border-surface p-0",
                        isRight ? "bg-line" : "bg-canvas group-hover:bg-hover",
                      )}
                    >
                      {count > 0 && (
                        <button
                          type="button"
                          aria-label={`Expected ${expected}, called ${called}: ${count}`}
                          title={`Expected ${expected}, called ${called}`}
                          style={{
                            background: `color-mix(in srgb, ${tint}, var(--color-surface))`,
                          }}
                          className={clsx(
                            "block h-6.5 w-full rounded-sm px-1 ring-inset hover:ring-1",
                            !isRight && "font-semibold",
                          )}
                          onClick={() => onOpen({ expected, called })}
                        >
                          {count}
                        </button>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
