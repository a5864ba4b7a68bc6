import { GitFork } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunView } from "@/lib/domain/run";
import { hasEditableResult } from "@/lib/trace/fork";
import type { Row } from "@/lib/trace/timeline/rows";

const ForkDialog = lazy(() => import("./fork-dialog"));

/** Reruns a turn from its start, from a step, or with another result for a call. */
export function ForkButton({ run, row }: { run: RunView; row?: Row }): ReactNode {
  const [open, setOpen] = useState(false);
  const call = row && hasEditableResult(row) ? row : undefined;
  if (row && row.kind !== "step" && !call) return null;
  const step = call ? call.start.step + 1 : row?.kind === "step" ? row.start.step : 1;
  return (
    <>
      <Button size="sm" variant={row ? "secondary" : "ghost"} onClick={() => setOpen(true)}>
        {row && <GitFork />}
        {call ? "Change result…" : row ? "Rerun from here…" : "Rerun…"}
      </Button>
      <Suspense>
        {open && <ForkDialog run={run} step={step} call={call} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}
