import clsx from "clsx";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { RunView } from "@/lib/domain/run";
import { hasEnded } from "@/lib/trace/append-events";
import { lastAnswer } from "@/lib/trace/fork";
import { importOf } from "@/lib/trace/timeline/timeline";
import { Inspector } from "./inspector/inspector";
import { StepsBeforeContext, stepsBefore } from "./steps-before";
import { type Selection, TurnView } from "./turn";
import { useDiagnoses } from "./use-diagnoses";
import { useFollowEnd } from "./use-follow-end";
import { type ViewerActions, ViewerActionsContext } from "./viewer-actions";

type Props = {
  /** Earlier turns first. */
  runs: RunView[];
  /** The same object from one render to the next, or every row renders again. */
  actions: ViewerActions;
  /** Above the first turn. */
  intro?: ReactNode;
  /** Under the last turn's question. */
  remark?: ReactNode;
  /** The row that is selected at first, and a callback for each change of the selection. */
  selected?: Selection;
  onSelect?: (selection?: Selection) => void;
  /** Earlier turns are not shown, but the diagnoses still use them. */
  lastAnswerOnly?: boolean;
};

/** The footer and the answer's first line. A long answer must not push the waterfall away. */
const BELOW_ROWS_PIXELS = 64;

function toLastRow(scroller: HTMLElement): number {
  const rows = scroller.querySelector("article:last-of-type [role=tree]") ?? scroller;
  const below = rows.getBoundingClientRect().bottom - scroller.getBoundingClientRect().bottom;
  return below + BELOW_ROWS_PIXELS;
}

/** A conversation with its inspector: below it in a narrow place, beside it in a wide one. */
export function RunViewer({
  runs: all,
  actions,
  intro,
  remark,
  lastAnswerOnly,
  selected,
  onSelect,
}: Props): ReactNode {
  const runs = lastAnswerOnly ? lastAnswer(all) : all;
  const diagnoses = useDiagnoses(all, actions.loadQuietFailures);
  const [selection, setSelection] = useState(selected);
  const [opensOnRow] = useState(selected !== undefined);
  useEffect(() => onSelect?.(selection), [onSelect, selection]);
  const scroller = useRef<HTMLDivElement>(null);
  const last = runs.at(-1);
  const inspected = runs.find(({ id }) => id === selection?.runId);
  useFollowEnd(scroller, last !== undefined && !hasEnded(last.events) && !inspected, toLastRow);

  // A follow-up is as tall as the view, so it starts at the top and has room to grow. A fork starts
  // with what it reuses, and a transcript where it went wrong.
  const isFollowUp = runs.length > 1 && lastAnswer(runs).length < runs.length;
  const followUpId = isFollowUp ? last?.id : undefined;
  const opensAt =
    last && importOf(last.events) && !importOf(last.events)?.recorded
      ? runs.findIndex(({ id }) => diagnoses.get(id)?.length)
      : runs.length - lastAnswer(runs).length;
  useLayoutEffect(() => {
    const turn = scroller.current?.querySelectorAll("article")[opensAt];
    if (followUpId && turn && !opensOnRow)
      scroller.current?.scrollTo({ top: turn.offsetTop + turn.clientTop });
  }, [followUpId, opensAt, opensOnRow]);

  function close(): void {
    scroller.current?.querySelector<HTMLElement>("[role=tree]:has([aria-selected=true])")?.focus();
    setSelection(undefined);
  }

  return (
    <ViewerActionsContext value={actions}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: Escape bubbles up from the tree and the inspector */}
      <div
        className="@container/viewer min-h-0 grow basis-0"
        onKeyDown={({ key }) => key === "Escape" && close()}
      >
        <div className="flex h-full @4xl/viewer:flex-row flex-col">
          <div
            ref={scroller}
            className="relative min-h-0 min-w-0 flex-1 overflow-y-auto [container-type:size]"
          >
            <div
              className={clsx(
                "mx-auto max-w-5xl @2xl/viewer:px-6 px-3 [&>article+article]:border-t",
                isFollowUp && "[&>article:last-child]:min-h-[100cqh]",
              )}
            >
              {intro}
              {runs.map((run) => (
                <StepsBeforeContext key={run.id} value={stepsBefore(run, runs)}>
                  <TurnView
                    run={run}
                    diagnoses={diagnoses.get(run.id)}
                    reused={run !== last && !hasEnded(run.events)}
                    selectedKey={run === inspected ? selection?.key : undefined}
                    onSelect={setSelection}
                  >
                    {run === last ? remark : undefined}
                  </TurnView>
                </StepsBeforeContext>
              ))}
            </div>
          </div>
          {inspected && selection && (
            <section
              aria-label="Inspector"
              className="flex @4xl/viewer:h-auto h-1/2 @4xl/viewer:w-2/5 shrink-0 flex-col border-line-strong border-t @4xl/viewer:border-t-0 @4xl/viewer:border-l bg-surface"
            >
              <StepsBeforeContext value={stepsBefore(inspected, runs)}>
                <Inspector run={inspected} rowKey={selection.key} onClose={close} />
              </StepsBeforeContext>
            </section>
          )}
        </div>
      </div>
    </ViewerActionsContext>
  );
}
