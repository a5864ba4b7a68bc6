import type { ReactNode } from "react";
import type { Optimization } from "@/lib/domain/optimization";

const LINE = "wrap-anywhere flex gap-2 px-3 py-1 no-underline";

export function DescriptionChanges({ edits }: Pick<Optimization, "edits">): ReactNode {
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {edits.map(({ toolId, was, text }) => (
        <li key={toolId} className="grid md:grid-cols-[14rem_1fr]">
          <p className="wrap-anywhere px-3 py-1.5 font-medium font-mono text-xs">{toolId}</p>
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
        </li>
      ))}
    </ul>
  );
}
