import clsx from "clsx";
import type { ReactNode } from "react";
import type { Choice } from "@/lib/domain/why";
import { MEASURE_TEXTS, oddsLabel } from "@/lib/experiments/why/why-words";
import { formatPercent } from "@/lib/trace/format";

const MOST_ROWS = 4;

/** Rows keep the order of the first choice, so that a bar moves where it is. */
export function OddsBars({ first, now }: { first: Choice; now: Choice }): ReactNode {
  const labels = [first, now].flatMap(({ odds }) =>
    odds.filter(({ share }, at) => at < 2 || (at < MOST_ROWS && share >= 0.005)).map(oddsLabel),
  );
  return (
    <div>
      {now.measure !== "choice" && (
        <dl
          aria-label="Each tool's share"
          className="mb-1.5 grid grid-cols-[minmax(0,max-content)_minmax(4rem,1fr)_2.5rem] items-center gap-x-3 gap-y-1"
        >
          {[...new Set(labels)].map((label) => {
            const { share = 0 } = now.odds.find((odds) => oddsLabel(odds) === label) ?? {};
            const isCalled = label === oddsLabel({ tools: now.called ? [now.called] : [], share });
            return (
              <div key={label} className="contents">
                <dt className="truncate font-mono text-xs">{label}</dt>
                <dd aria-hidden="true" className="h-2 overflow-hidden rounded-full bg-line">
                  <div
                    className={clsx(
                      "h-full transition-[width] duration-500",
                      isCalled ? "bg-accent" : "bg-faint",
                    )}
                    style={{ width: `${share * 100}%` }}
                  />
                </dd>
                <dd className="text-right text-xs tabular-nums">{formatPercent(share)}</dd>
              </div>
            );
          })}
        </dl>
      )}
      <p className="text-faint text-xs">{MEASURE_TEXTS[now.measure]}</p>
    </div>
  );
}
