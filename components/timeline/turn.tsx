import { memo, type ReactNode, use, useCallback } from "react";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import type { RunView } from "@/lib/domain/run";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import { endingOf } from "@/lib/trace/ending";
import { summarize } from "@/lib/trace/summary";
import { growingTimeline } from "@/lib/trace/timeline/growing-timeline";
import { Answer } from "./answer";
import { Diagnoses } from "./diagnoses";
import { ViewerActionsContext } from "./viewer-actions";
import { Waterfall } from "./waterfall";

/** With one of these, every call succeeded and the answer may still be about the wrong thing. */
const QUIET_KINDS = ["ignored-value", "ungrounded-argument"];

export type Selection = { runId: string; key: string };

type Props = {
  run: RunView;
  diagnoses?: Diagnosis[];
  /** A fork continues from the middle of this run, so only the events before that point are here. */
  reused: boolean;
  selectedKey?: string;
  onSelect: (selection: Selection) => void;
  /** Shown between the question and the waterfall. */
  children?: ReactNode;
};

/** A question, what happened, and the answer. */
export const TurnView = memo(function TurnView({
  run,
  diagnoses = [],
  reused,
  selectedKey,
  onSelect,
  children,
}: Props): ReactNode {
  const { TurnActions } = use(ViewerActionsContext);
  const timeline = growingTimeline(run.events);
  // Whatever is still open started in the last step.
  const lastStep = run.events.findLastIndex(({ type }) => type === "step-start");
  const status = timeline.end?.copiedWhileRunning
    ? "copied"
    : (timeline.end?.status ?? summarize(run.events.slice(Math.max(lastStep, 0))).status);
  const select = useCallback((key: string) => onSelect({ runId: run.id, key }), [onSelect, run.id]);
  const isTranscript = timeline.imported && !timeline.imported.recorded;
  const isDoubtful = diagnoses.some(({ kind }) => QUIET_KINDS.includes(kind));
  const completed = isDoubtful ? "doubtful" : isTranscript ? "imported" : "completed";
  const ending = endingOf(timeline);
  const last = timeline.rows.findLast(({ kind }) => kind !== "note");
  const answer = last?.kind === "step" ? last : undefined;
  return (
    <article aria-label="Turn" className="group/turn flex flex-col gap-2.5 py-4">
      {!timeline.question && run.parent && (
        <h2 className="px-0.5 text-muted">From here on, run afresh</h2>
      )}
      {timeline.question && (
        <h2 className="wrap-anywhere line-clamp-12 whitespace-pre-wrap px-0.5 font-semibold text-base">
          {timeline.question}
        </h2>
      )}
      {children}
      {!(timeline.imported && timeline.rows.length === 0) && (
        <Waterfall
          run={run}
          timeline={timeline}
          status={reused ? "reused" : status === "completed" ? completed : status}
          answerKey={answer?.key}
          selectedKey={selectedKey}
          onSelect={select}
        />
      )}
      {(answer?.text || (!timeline.end && !reused)) && <Answer text={answer?.text ?? ""} />}
      {status === "completed" && !answer?.text && (
        <p className="px-0.5 text-faint">
          {isTranscript ? "The transcript has no answer here." : "The model wrote no answer."}
        </p>
      )}
      {ending && (
        <Callout
          title={ending.title}
          tone={
            status === "cancelled" || status === "copied"
              ? "neutral"
              : status === "limit"
                ? "wait"
                : "failure"
          }
        >
          {ending.reason && <p className="line-clamp-6">{ending.reason}</p>}
          <p className="text-muted">
            <InlineCode text={ending.advice} />
          </p>
        </Callout>
      )}
      {diagnoses.length > 0 && <Diagnoses runId={run.id} diagnoses={diagnoses} onSelect={select} />}
      {timeline.end && TurnActions && <TurnActions run={run} diagnoses={diagnoses} />}
    </article>
  );
});
