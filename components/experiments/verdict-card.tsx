import clsx from "clsx";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import type { Comparison, ExperimentView } from "@/lib/domain/experiment-results";
import { formatPercent } from "@/lib/trace/format";
import { armsOf } from "./arms";
import { VERDICT_LOOKS } from "./badges";

const DISCS = {
  better: "bg-success-soft text-success",
  worse: "bg-failure-soft text-failure",
  inconclusive: "bg-hover text-muted",
};

type Props = {
  view: ExperimentView;
  comparison: Comparison;
  /** Buttons, shown below the words. */
  children?: ReactNode;
};

function headline({ verdict }: Comparison, arm: string, baseline: string): string {
  return verdict === "inconclusive"
    ? `No clear difference between “${arm}” and “${baseline}”`
    : `“${arm}” is ${verdict} than “${baseline}”`;
}

export function VerdictCard({ view, comparison, children }: Props): ReactNode {
  const arms = armsOf(view);
  const [before, after] = [arms[comparison.baseline], arms[comparison.arm]];
  if (!before || !after) return null;
  const isFinished =
    view.progress.done >= view.progress.trials || comparison.verdict !== "inconclusive";
  const hasUnmeasured = comparison.before.unmeasured + comparison.after.unmeasured > 0;
  const pending = `“${after.label}” against “${before.label}”`;
  return (
    <section aria-label="Verdict" className="flex gap-3 rounded-lg border p-4">
      <div
        className={clsx(
          "grid size-9 shrink-0 place-items-center rounded-full max-sm:hidden [&_svg]:size-4.5",
          DISCS[comparison.verdict],
        )}
      >
        {isFinished ? VERDICT_LOOKS[comparison.verdict].icon : <Hourglass />}
      </div>
      <div className="flex min-w-0 grow flex-col gap-3">
        <div className="flex flex-wrap items-start gap-x-8 gap-y-2">
          <div className="wrap-anywhere grow basis-80">
            <h2 className="font-semibold text-lg">
              {isFinished && comparison.cases > 0
                ? headline(comparison, after.label, before.label)
                : pending}
            </h2>
            <p className="max-w-2xl text-pretty text-base text-muted">{comparison.words}</p>
          </div>
          {comparison.cases > 0 && (
            <p className="text-muted text-xs sm:text-right">
              <span className="block text-xl tabular-nums">
                {formatPercent(comparison.before.rate)} →{" "}
                <b className="font-semibold text-ink">{formatPercent(comparison.after.rate)}</b>
              </span>
              {view.plan.repeats > 1 ? "of the runs" : "of the cases"}{" "}
              {hasUnmeasured
                ? `had no failure, some ${view.plan.agent ? "cut short" : "with mocks"}`
                : "pass"}
            </p>
          )}
        </div>
        {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
      </div>
    </section>
  );
}
