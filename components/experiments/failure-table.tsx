import type { ReactNode } from "react";
import { Bar } from "@/components/charts/bar";
import { Section } from "@/components/ui/section";
import { FAILURE_LABELS, type FailureClass } from "@/lib/domain/grade-labels";
import { plural } from "@/lib/utils/phrases";
import { ArmLabel } from "./arm-table";
import type { ShownArm } from "./arms";
import type { OpenTrials } from "./use-trials-query";

type Kind = FailureClass | "outage";

export const KIND_LABELS: Record<Kind, string> = { ...FAILURE_LABELS, outage: "Outage" };

function countOf(arm: ShownArm, kind: Kind): number {
  return kind === "outage" ? arm.outages : (arm.failures[kind] ?? 0);
}

export function FailureTable({
  arms,
  onOpen,
}: {
  arms: ShownArm[];
  onOpen: OpenTrials;
}): ReactNode {
  const most = (kind: Kind): number => Math.max(...arms.map((arm) => countOf(arm, kind)));
  const classes = (Object.keys(FAILURE_LABELS) as Kind[]).sort((a, b) => most(b) - most(a));
  const kinds = [...classes, "outage" as const].filter(most);
  if (kinds.length === 0) return null;
  const scale = Math.max(...kinds.map(most));
  return (
    <Section title="Failures" hint="Each run counts once, by the first thing that went wrong.">
      <div className="overflow-hidden rounded-lg border">
        <table className="w-full table-fixed text-left">
          <thead className="eyebrow bg-canvas">
            <tr className="h-8 *:px-3 *:font-medium">
              <th className="w-2/5 sm:w-1/4">Class</th>
              {arms.map((arm) => (
                <th key={arm.index}>
                  <ArmLabel arm={arm} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {kinds.map((kind) => (
              <tr key={kind} className={kind === "outage" ? "border-t bg-canvas" : "border-t"}>
                <th scope="row" className="px-3 font-normal">
                  {KIND_LABELS[kind]}
                  {kind === "outage" && <span className="text-faint text-xs"> (not counted)</span>}
                </th>
                {arms.map((arm) => {
                  const count = countOf(arm, kind);
                  return (
                    <td key={arm.index} className="p-0">
                      <button
                        type="button"
                        disabled={count === 0}
                        aria-label={`${KIND_LABELS[kind]} in ${arm.label}: ${plural(count, "run")}`}
                        className="flex h-9 w-full items-center gap-3 px-3 tabular-nums enabled:hover:bg-hover disabled:text-faint"
                        onClick={() => onOpen({ arm: arm.index, failure: kind })}
                      >
                        <span className="min-w-6 text-right">{count.toLocaleString("en")}</span>
                        <Bar share={count / scale} colour={arm.colour} />
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
