import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { Button, IconButton } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import type { Confusion } from "@/lib/domain/experiment-results";
import { NONE } from "@/lib/domain/grade-labels";
import type { ShownArm } from "./arms";
import { ConfusionMatrix } from "./confusion-matrix";
import { axesOf, mixUps } from "./matrix-axes";
import type { OpenTrials } from "./use-trials-query";

const AT_A_GLANCE = 16;
/** Past this many tools, a page cannot draw the grid. */
const MOST_DRAWN = 150;
const LISTED = 10;

type Props = { arms: ShownArm[]; onOpen: OpenTrials; onEdit?: (toolId: string) => void };

export function Confusions({ arms, onOpen, onEdit }: Props): ReactNode {
  const [query, setUrlState] = useUrlState();
  const arm = arms.find(({ index }) => String(index) === query.get("matrix")) ?? arms.at(-1);
  if (!arm || arms.every(({ trials }) => trials === 0)) return null;
  const isWhole = query.get("tools") === "all";
  const axes = axesOf(arm.confusions, isWhole ? MOST_DRAWN : AT_A_GLANCE);
  const shown = axes.rows.length - 1;
  const worst = mixUps(arm.confusions).slice(0, LISTED);
  const open = ({ expected, called }: Confusion): void =>
    onOpen({ arm: arm.index, expected, called });

  return (
    <Section
      title="Expected against called"
      hint="Right calls lie on the diagonal. Each cell opens its runs."
      control={
        arms.length > 1 && (
          <Segmented
            label="Arm of the matrix"
            options={arms.map(({ index, label }) => ({ value: String(index), label }))}
            value={String(arm.index)}
            onChange={(matrix) => setUrlState({ matrix })}
          />
        )
      }
    >
      <div className="flex flex-wrap gap-x-8 gap-y-4 rounded-lg border p-3">
        <div className="flex min-w-0 flex-col gap-2">
          <ConfusionMatrix cells={arm.confusions} axes={axes} onOpen={open} />
          {axes.toolCount > AT_A_GLANCE && (
            <p className="flex items-center gap-2 text-muted text-xs">
              {shown < axes.toolCount &&
                `The ${shown} most confused of ${axes.toolCount.toLocaleString("en")} tools`}
              <Button size="sm" onClick={() => setUrlState({ tools: isWhole ? undefined : "all" })}>
                {isWhole
                  ? "Show the most confused"
                  : axes.toolCount > MOST_DRAWN
                    ? "Show more"
                    : "Show all"}
              </Button>
            </p>
          )}
        </div>
        <div className="min-w-0 grow basis-64">
          <h3 className="eyebrow mb-1 px-1.5">Most often confused</h3>
          {worst.length === 0 && (
            <p className="px-1.5 text-muted">Every run chose the right tools.</p>
          )}
          <ol aria-label="Most often confused">
            {worst.map((cell) => {
              const toSharpen = cell.expected === NONE ? cell.called : cell.expected;
              return (
                <li key={`${cell.expected} ${cell.called}`} className="flex items-center gap-1">
                  <button
                    type="button"
                    className="flex min-w-0 grow items-center gap-3 rounded-md px-1.5 py-1 text-left text-xs hover:bg-hover"
                    onClick={() => open(cell)}
                  >
                    <span className="min-w-6 text-right font-semibold text-failure text-sm tabular-nums">
                      {cell.count}
                    </span>
                    <span className="min-w-0 *:block *:truncate">
                      {cell.expected === NONE ? (
                        <span>No call expected</span>
                      ) : (
                        <code>{cell.expected}</code>
                      )}
                      <span className="text-faint">
                        {cell.called === NONE ? (
                          "was not called"
                        ) : (
                          <>
                            went to <code>{cell.called}</code>
                          </>
                        )}
                      </span>
                    </span>
                  </button>
                  {onEdit && (
                    <IconButton label={`Sharpen ${toSharpen}`} onClick={() => onEdit(toSharpen)}>
                      <Pencil />
                    </IconButton>
                  )}
                </li>
              );
            })}
          </ol>
        </div>
      </div>
    </Section>
  );
}
