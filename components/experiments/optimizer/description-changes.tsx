import type { ReactNode } from "react";
import { TextChange } from "@/components/ui/text-change";
import type { Optimization } from "@/lib/domain/optimization";

export function DescriptionChanges({ edits }: Pick<Optimization, "edits">): ReactNode {
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {edits.map(({ toolId, was, text }) => (
        <li key={toolId} className="grid md:grid-cols-[14rem_1fr]">
          <p className="wrap-anywhere px-3 py-1.5 font-medium font-mono text-xs">{toolId}</p>
          <TextChange was={was} text={text} />
        </li>
      ))}
    </ul>
  );
}
