import clsx from "clsx";
import type { ReactNode } from "react";
import type { ToolSpec } from "@/lib/domain/tool";
import { CONFUSABLE_FROM, type ConfusablePair } from "@/lib/similarity/confusable";
import { type Compare, isSamePair } from "./neighbourhood";
import { outOf100 } from "./score-badge";

/** Lower scores are left blank, so that the higher ones stand out. */
const PRINTED_FROM = 0.1;

type Props = {
  tools: ToolSpec[];
  /** How many tools there are, shown or not. */
  total: number;
  compare: Compare;
  picked: ConfusablePair;
  onPick: (pair: ConfusablePair) => void;
  onEdit: (id: string) => void;
};

export function ScoreGrid({ tools, total, compare, picked, onPick, onEdit }: Props): ReactNode {
  const isPicked = (id: string): boolean => id === picked.a || id === picked.b;
  return (
    <div className="overflow-x-auto">
      <table className="border-separate border-spacing-0.5 text-2xs tabular-nums">
        <caption className="eyebrow text-left">
          {tools.length < total
            ? `The ${tools.length} nearest of ${total.toLocaleString("en")} tools`
            : "Every pair"}
        </caption>
        <thead>
          <tr>
            <td />
            {tools.map(({ id, name }, at) => (
              <th
                key={id}
                scope="col"
                title={name}
                className={clsx("text-center font-normal", !isPicked(id) && "text-muted")}
              >
                {String.fromCharCode(65 + at)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tools.map((row, at) => (
            <tr key={row.id}>
              <th scope="row" className="pr-1 font-normal">
                <button
                  type="button"
                  title={`Edit ${row.name}`}
                  onClick={() => onEdit(row.id)}
                  className={clsx(
                    "flex h-6 w-full max-w-44 items-center gap-2 text-left hover:underline sm:max-w-76",
                    !isPicked(row.id) && "text-muted",
                  )}
                >
                  <span aria-hidden className="w-2.5 shrink-0">
                    {String.fromCharCode(65 + at)}
                  </span>
                  <span className="truncate font-mono text-xs">{row.name}</span>
                </button>
              </th>
              {tools.map((column) => {
                if (column === row) return <td key={column.id} />;
                const pair = compare(row.id, column.id);
                return (
                  <td key={column.id} className="p-0">
                    <button
                      type="button"
                      tabIndex={-1}
                      title={`${row.name} and ${column.name}: ${outOf100(pair.score)}`}
                      onClick={() => onPick(pair)}
                      style={{
                        background: `color-mix(in srgb, var(--color-wait) ${pair.score * 50}%, var(--color-hover))`,
                      }}
                      className={clsx(
                        "block h-6 w-7.5 rounded-sm ring-inset hover:ring-1",
                        pair.score >= CONFUSABLE_FROM && "font-semibold",
                        isSamePair(pair, picked) && "ring-2 ring-ink",
                      )}
                    >
                      {pair.score >= PRINTED_FROM && outOf100(pair.score)}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
