import type { ReactNode } from "react";

const LINE = "wrap-anywhere flex gap-2 px-3 py-1 no-underline";

/** A description before and after an edit. */
export function TextChange({ was, text }: { was: string; text: string }): ReactNode {
  return (
    <div>
      <del className={`${LINE} bg-failure-soft text-muted`}>
        <span className="select-none font-mono">−</span>
        {was || "(no description)"}
      </del>
      <ins className={`${LINE} bg-success-soft`}>
        <span className="select-none font-mono">+</span>
        {text}
      </ins>
    </div>
  );
}
