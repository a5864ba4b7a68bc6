import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { ProgressBar } from "@/components/ui/progress-bar";
import type { Budget, Progress } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { outageSubject } from "@/lib/experiments/results/verdict-words";
import { formatCost } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";

export function spentText({
  modelCalls,
  costUsd,
}: Pick<Progress, "modelCalls" | "costUsd">): string {
  return plural(modelCalls, "model call") + (costUsd ? ` · about ${formatCost(costUsd)}` : "");
}

/** Empty if there is no limit. */
export function budgetText({ usd, modelCalls }: Budget): string {
  const limits = [
    ...(usd === undefined ? [] : [`$${usd}`]),
    ...(modelCalls === undefined ? [] : [plural(modelCalls, "model call")]),
  ];
  return limits.length > 0 ? `budget: ${limits.join(" and ")}` : "";
}

/**
 * Shows an experiment's progress and why it is waiting or has stopped. It shows nothing after a
 * normal end.
 */
export function ProgressLine({ view }: { view: ExperimentView }): ReactNode {
  const { status, reason, progress } = view;
  const { done, trials, outages, waitingUntil } = progress;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {done < trials && status === "completed" && (
        <p className="text-muted text-xs tabular-nums">
          Stopped early, after {done.toLocaleString("en")} of {plural(trials, "run")}.
        </p>
      )}
      {done < trials && status !== "completed" && (
        <>
          <ProgressBar done={done} total={trials} />
          <p className="text-muted text-xs tabular-nums">
            {done.toLocaleString("en")} of {plural(trials, "run")} done
            {status === "running" && waitingUntil !== undefined && (
              <span className="text-wait"> · waiting out the provider's rate limit</span>
            )}
          </p>
        </>
      )}
      {reason && status !== "running" && (
        <Callout tone={status === "failed" ? "failure" : "wait"} message={reason} />
      )}
      {outages > 0 && (
        <Callout tone="wait">
          {outageSubject(view.plan)} failed in {plural(outages, "run")}. That is not a failure of
          the model, so no rate counts{" "}
          {view.plan.arms.length > 1 ? "them, or the same cases in the other arms" : "them"}.
        </Callout>
      )}
    </div>
  );
}
