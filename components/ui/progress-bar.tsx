import type { ReactNode } from "react";

type Props = { label?: string; done: number; total: number };

export function ProgressBar({ label = "Runs done", done, total }: Props): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={done}
      aria-valuemax={total}
      className="h-1 overflow-hidden rounded-full bg-line"
    >
      <div
        className="h-full bg-accent transition-[width] duration-300"
        style={{ width: `${(done / (total || 1)) * 100}%` }}
      />
    </div>
  );
}
