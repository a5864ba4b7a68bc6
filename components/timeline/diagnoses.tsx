import { Pencil, Stethoscope } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { InlineCode } from "@/components/ui/inline-code";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import { StepsBeforeContext } from "./steps-before";
import { ViewerActionsContext } from "./viewer-actions";

const SHOWN_AT_FIRST = 3;

type Props = { runId: string; diagnoses: Diagnosis[]; onSelect: (rowKey: string) => void };

export function Diagnoses({ runId, diagnoses, onSelect }: Props): ReactNode {
  const { openTool, GuardFix } = use(ViewerActionsContext);
  const stepsBefore = use(StepsBeforeContext);
  const [all, setAll] = useState(false);
  const shown = all ? diagnoses : diagnoses.slice(0, SHOWN_AT_FIRST);
  return (
    <section aria-label="Diagnoses" className="divide-y rounded-lg border bg-canvas">
      {shown.map(({ kind, title, message, advice, heuristic, rowKey, step, guard, toolId }) => (
        <div key={kind + rowKey} className="flex gap-2 px-2.5 py-2">
          <Stethoscope className="mt-0.75 text-wait" />
          <div className="wrap-anywhere min-w-0 grow">
            <p className="flex flex-wrap items-center gap-x-2">
              <span className="font-medium">{title}</span>
              {heuristic && (
                <Badge title="This is based on a guess, and may be wrong.">heuristic</Badge>
              )}
              <button
                type="button"
                className="link ml-auto text-xs"
                onClick={() => onSelect(rowKey)}
              >
                {step === undefined ? "Show" : `Step ${stepsBefore + step}`}
              </button>
            </p>
            <p>
              <InlineCode text={message} />
            </p>
            <p className="mt-0.5 text-muted text-xs">{advice}</p>
            <div className="mt-1.5 flex flex-wrap items-center gap-1.5 empty:hidden">
              {GuardFix && guard && <GuardFix guard={guard} />}
              {openTool && toolId !== undefined && (
                <Button size="sm" onClick={() => openTool(toolId, runId)}>
                  <Pencil />
                  Edit its description
                </Button>
              )}
            </div>
          </div>
        </div>
      ))}
      {shown.length < diagnoses.length && (
        <p className="px-2.5 py-1.5">
          <button type="button" className="link text-xs" onClick={() => setAll(true)}>
            Show {diagnoses.length - shown.length} more
          </button>
        </p>
      )}
    </section>
  );
}
