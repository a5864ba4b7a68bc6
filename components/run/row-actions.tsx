import { type ReactNode, use } from "react";
import { ShouldHaveCalled } from "@/components/cases/should-have-called";
import { ViewerActionsContext } from "@/components/timeline/viewer-actions";
import { WhyButton } from "@/components/why/why-button";
import type { RunView } from "@/lib/domain/run";
import type { CallRow, Row, StepRow } from "@/lib/trace/timeline/rows";
import { ForkButton } from "./fork-button";

export function isByModel(row: Row): row is StepRow | CallRow {
  return row.kind === "step" || (row.kind === "call" && row.depth === 1);
}

/** Why the model chose as it did, and what it should have chosen. Both lead to a description. */
export function ChoiceActions({ run, row }: { run: RunView; row: StepRow | CallRow }): ReactNode {
  const { openTool } = use(ViewerActionsContext);
  const fix = (toolId?: string): void => void (toolId !== undefined && openTool?.(toolId, run.id));
  return (
    <>
      <WhyButton run={run} step={row.start.step} onKept={fix} />
      <ShouldHaveCalled
        runId={run.id}
        step={row.start.step}
        callId={row.kind === "call" ? row.start.callId : undefined}
        onKept={fix}
      />
    </>
  );
}

export function RowActions({ run, row }: { run: RunView; row: Row }): ReactNode {
  return (
    <>
      {isByModel(row) && <ChoiceActions key={`${run.id} ${row.key}`} run={run} row={row} />}
      <ForkButton run={run} row={row} />
    </>
  );
}
