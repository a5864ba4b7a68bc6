import type { ReactNode } from "react";
import { KeepAsCase } from "@/components/cases/keep-as-case";
import type { RunView } from "@/lib/domain/run";
import { RerunButton } from "./rerun-button";

export function TurnActions({ run }: { run: RunView }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <RerunButton run={run} />
      <KeepAsCase runId={run.id} />
    </div>
  );
}
