import type { ReactNode } from "react";

export function DropOverlay(): ReactNode {
  return (
    <div className="pointer-events-none absolute inset-2 z-10 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-accent-soft/90 font-medium text-accent text-lg">
      Drop to import
    </div>
  );
}
