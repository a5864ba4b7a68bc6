import type { ReactNode } from "react";
import type { Progress } from "@/lib/domain/experiment";

export function ProgressBar({
  progress,
}: {
  progress: Pick<Progress, "done" | "trials">;
}): ReactNode {
  const { done, trials } = progress;
  return (
    <div
      role="progressbar"
      aria-label="Runs done"
      aria-valuenow={done}
      aria-valuemax={trials}
      className="h-1 overflow-hidden rounded-full bg-line"
    >
      <div
        className="h-full bg-accent transition-[width] duration-300"
        style={{ width: `${(done / (trials || 1)) * 100}%` }}
      />
    </div>
  );
}
