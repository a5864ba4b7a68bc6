import type { TrackedCall } from "@/lib/domain/call-tracker";
import type { EventOf } from "@/lib/domain/event";
import type { Notice } from "@/lib/domain/notice";

export type SegmentKind =
  | "request"
  | "reply"
  | "checks"
  | "attempt"
  | "fallback"
  | "retry-wait"
  | EventOf<"call-wait">["on"];

/** A part of a row's bar, in milliseconds since the run started. Without `to` it is still going. */
export type Segment = { kind: SegmentKind; from: number; to?: number; failed?: boolean };

type Timed = {
  /** Unique in the run, and the same however many events have arrived. */
  key: string;
  from: number;
  to?: number;
  segments: Segment[];
  notices: Notice[];
};

export type StepRow = Timed & {
  kind: "step";
  start: EventOf<"step-start">;
  /** The `seq` of the event that holds the request's body. */
  requestSeq?: number;
  retries: EventOf<"step-retry">[];
  /** Since when the provider has sent no output. While a retry waits, that is in the future. */
  silentSince: number;
  text: string;
  reasoning: string;
  /** By position. Calls that the model is still writing, or that never started. */
  drafts: Map<number, { name: string; arguments: string }>;
  calls: CallRow[];
  end?: EventOf<"step-end">;
};

export type CallRow = TrackedCall &
  Timed & {
    kind: "call";
    /** 1 for the model's own calls, and one more for each tool in between. */
    depth: number;
    logs: EventOf<"call-log">[];
    calls: CallRow[];
  };

type DraftRow = {
  kind: "draft";
  key: string;
  name: string;
  arguments: string;
  streaming: boolean;
};

/** What a guard said to the model, or a notice about the run as a whole. */
export type NoteRow = { kind: "note"; key: string; notice: Notice };

export type Row = StepRow | CallRow | DraftRow | NoteRow;
