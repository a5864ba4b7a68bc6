import type { GuardName } from "@/lib/domain/guards";
import type { ToolSpec } from "@/lib/domain/tool";
import type { CallRow, NoteRow, StepRow } from "../timeline/rows";
import type { Timeline } from "../timeline/timeline";

export type DiagnosisFinding = {
  /** Where it happened. */
  row: StepRow | CallRow | NoteRow;
  /** What happened. Names are in `backticks`. */
  message: string;
  /** What to do. */
  advice: string;
  /** It is based on wording or on a guess, and so may be wrong. */
  heuristic?: boolean;
  /** The guard that prevents it or recovers from it. */
  guard?: GuardName;
  /** The tool whose description would fix it. */
  toolId?: string;
};

/** One turn, within its conversation. */
export type TurnContext = {
  timeline: Timeline;
  /** The model's own calls, in order. */
  calls: CallRow[];
  /** The calls of earlier turns, nested ones too, and those of later turns. */
  before: CallRow[];
  after: CallRow[];
  /** In a fork, the calls made for the same question before it. */
  reused: CallRow[];
  /** The last step, if it made no call and said something. */
  answer?: StepRow;
  isLast: boolean;
};

export type Check<Evidence = TurnContext> = {
  kind: string;
  title: string;
  find: (evidence: Evidence) => DiagnosisFinding[];
};

/** A check that compares a turn's calls with what the model had read. */
export type QuietCheck = Check<{
  question?: string;
  /** The model's own calls, in order. */
  calls: CallRow[];
  toolOf: (call: CallRow) => ToolSpec | undefined;
  /** Whether the model may have read this text, given as letters and digits alone, before the call. */
  wasToldBefore: (call: CallRow, text: string) => boolean;
}>;

export type Diagnosis = Omit<DiagnosisFinding, "row"> &
  Pick<Check, "kind" | "title"> & {
    rowKey: string;
    step?: number;
  };

/** A turn that has not ended, or was stopped, is not judged. */
export function isJudged({ end }: Timeline): boolean {
  return end !== undefined && end.status !== "cancelled" && !end.copiedWhileRunning;
}

export function diagnosesOf<Evidence>(checks: Check<Evidence>[], evidence: Evidence): Diagnosis[] {
  return checks.flatMap(({ kind, title, find }) =>
    find(evidence).map(({ row, ...finding }) => ({
      kind,
      title,
      ...finding,
      rowKey: row.key,
      step: row.kind === "note" ? undefined : row.start.step,
    })),
  );
}
