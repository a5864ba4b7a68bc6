import clsx from "clsx";
import type { ReactNode } from "react";
import { KeepAsCase } from "@/components/cases/keep-as-case";
import type { RunView } from "@/lib/domain/run";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import { growingTimeline } from "@/lib/trace/timeline/growing-timeline";
import type { CallRow, StepRow } from "@/lib/trace/timeline/rows";
import { ForkButton } from "./fork-button";
import { ChoiceActions, isByModel } from "./row-actions";

type Props = { run: RunView; diagnoses: Diagnosis[] };

/** The choice that most likely went wrong. The inspector offers the same for any other. */
function suspectOf({ run, diagnoses }: Props): StepRow | CallRow | undefined {
  const { rows, end } = growingTimeline(run.events);
  const choices = rows.filter(isByModel);
  const calls = choices.filter((row) => row.kind === "call");
  return (
    calls.find(({ key }) => diagnoses.some(({ rowKey }) => rowKey === key)) ??
    calls.find((call) => call.end?.outcome !== "ok") ??
    calls[0] ??
    (end?.status === "completed" ? choices[0] : undefined)
  );
}

/** Under an earlier turn that went well, they wait for the pointer or the focus. */
const UNOBTRUSIVE =
  "pointer-fine:group-not-last/turn:not-group-hover/turn:not-focus-within:not-has-[[role=status],dialog]:opacity-0";

export function TurnActions(props: Props): ReactNode {
  const { run, diagnoses } = props;
  const row = suspectOf(props);
  return (
    <div
      className={clsx("flex flex-wrap items-center gap-1.5", diagnoses.length === 0 && UNOBTRUSIVE)}
    >
      {row && <ChoiceActions run={run} row={row} />}
      <div className="flex min-w-0 flex-wrap items-center">
        <KeepAsCase runId={run.id} />
        <ForkButton run={run} />
      </div>
    </div>
  );
}
