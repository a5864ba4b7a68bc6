import type { ReactNode } from "react";
import { ShouldHaveCalled } from "@/components/cases/should-have-called";
import { WhyButton } from "@/components/why/why-button";
import type { RunView } from "@/lib/domain/run";
import type { Row } from "@/lib/trace/timeline/rows";
import { ForkButton } from "./fork-button";

export function RowActions({ run, row }: { run: RunView; row: Row }): ReactNode {
  const isByModel = row.kind === "step" || (row.kind === "call" && row.depth === 1);
  return (
    <>
      {isByModel && <WhyButton key={`${run.id} ${row.key} why`} run={run} step={row.start.step} />}
      <ForkButton run={run} row={row} />
      {isByModel && (
        <ShouldHaveCalled
          key={`${run.id} ${row.key}`}
          runId={run.id}
          step={row.start.step}
          callId={row.kind === "call" ? row.start.callId : undefined}
        />
      )}
    </>
  );
}
