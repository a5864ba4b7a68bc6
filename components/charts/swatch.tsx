import type { ReactNode } from "react";

export function Swatch({ colour }: { colour: string }): ReactNode {
  return (
    <span
      aria-hidden
      className="inline-block size-2 shrink-0 rounded-full"
      style={{ background: colour }}
    />
  );
}
