import type { ReactNode } from "react";
import { KeepAsCase } from "@/components/cases/keep-as-case";
import type { RunView } from "@/lib/domain/run";
import { ForkButton } from "./fork-button";

export function TurnActions({ run }: { run: RunView }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <ForkButton run={run} />
      <KeepAsCase runId={run.id} />
    </div>
  );
}
