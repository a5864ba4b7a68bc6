import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import type { RunView } from "@/lib/domain/run";
import { importOf } from "@/lib/trace/timeline/timeline";

/** The settings of a stored run, collapsed at first. */
export function RunSetup({ run, children }: { run: RunView; children?: ReactNode }): ReactNode {
  const { system, variant } = run.setup;
  const imported = importOf(run.events);
  return (
    <div className="flex flex-col gap-0.5 border-b py-2">
      <p className="wrap-anywhere px-0.5 text-faint text-xs leading-6">
        {imported
          ? imported.recorded
            ? `Recorded from the agent's requests · ${variant}`
            : "Read from a transcript"
          : `Variant ${variant} · seed ${run.options.seed}`}
      </p>
      {system && (
        <Disclosure summary="System prompt" className="open:pb-2">
          <CodeBlock label="System prompt" text={system} className="max-h-64" />
        </Disclosure>
      )}
      {children}
    </div>
  );
}
