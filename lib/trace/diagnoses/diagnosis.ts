import type { GuardName } from "@/lib/domain/guards";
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

export type Check = {
  kind: string;
  title: string;
  find: (evidence: TurnContext) => DiagnosisFinding[];
};

export type Diagnosis = Omit<DiagnosisFinding, "row"> &
  Pick<Check, "kind" | "title"> & {
    rowKey: string;
    step?: number;
  };
