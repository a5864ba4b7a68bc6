import { createCallTracker, type TrackedCall } from "@/lib/domain/call-tracker";
import type { EventOf, RunEvent } from "@/lib/domain/event";
import { asText } from "@/lib/utils/json";
import { textOf } from "../summary";
import type { CallRow, NoteRow, Row, SegmentKind, StepRow } from "./rows";

export type Timeline = {
  question?: string;
  /** Each step, then its calls, each followed by the calls that it made. */
  rows: Row[];
  /** The time of the last event. */
  duration: number;
  end?: EventOf<"run-end">;
  imported?: EventOf<"imported">;
  /** No times were recorded, so the times of the rows only give their order. */
  untimed: boolean;
};

type StepEvent = Extract<RunEvent, { type: `step-${string}` }>;
type CallEvent = Extract<RunEvent, { type: `call-${string}` }>;

/** The rows of a run's waterfall, from any prefix of its events. */
export function timelineOf(logged: RunEvent[]): Timeline {
  const imported = importOf(logged);
  const untimed = imported?.timed === false;
  const events = untimed ? withEvenTimes(logged) : withoutClosingEvents(logged);
  const timeline: Timeline = {
    question: questionOf(events),
    rows: [],
    duration: events.at(-1)?.at ?? 0,
    imported,
    untimed,
  };
  const roots: (StepRow | CallRow | NoteRow)[] = [];
  const steps = new Map<number | undefined, StepRow>();
  const calls = new Map<string | undefined, CallRow>();
  const tracker = createCallTracker();

  for (const event of events) {
    const tracked = tracker.take(event);
    switch (event.type) {
      case "history":
      case "imported":
        break;
      case "result-edit": {
        const message = `The model was given this instead: ${asText(event.result)}`;
        roots.push(note(event, { from: "user", kind: "edited-result", message }));
        break;
      }
      case "user-message": {
        if (event.by === "user") break;
        const from = event.by === "guard" ? "guard" : "transcript";
        roots.push(note(event, { from, kind: "sent-to-model", message: event.text }));
        break;
      }
      case "step-start": {
        const step = newStep(event, imported && !imported.recorded ? "reply" : "request");
        steps.set(event.step, step);
        roots.push(step);
        break;
      }
      case "call-start": {
        if (!tracked) break;
        const parent = calls.get(event.parentId);
        const step = steps.get(event.step);
        const call = newCall(tracked, (parent?.depth ?? 0) + 1, imported ? "attempt" : "checks");
        calls.set(event.callId, call);
        if (!parent) step?.drafts.delete(step.calls.length);
        ((parent ?? step)?.calls ?? roots).push(call);
        break;
      }
      case "notice": {
        if (tracked) break;
        const row = steps.get(event.step);
        if (row) row.notices.push(event);
        else roots.push(note(event, event));
        break;
      }
      case "run-end":
        timeline.end = event;
        break;
      default:
        if ("callId" in event) advanceCall(calls.get(event.callId), event);
        else advanceStep(steps.get(event.step), event);
    }
  }

  for (const root of roots) flatten(root, timeline.rows);
  return timeline;
}

export function questionOf(events: RunEvent[]): string | undefined {
  const first = events.find((event) => event.type === "user-message");
  return first?.by === "user" ? first.text : undefined;
}

export function importOf([first]: RunEvent[]): EventOf<"imported"> | undefined {
  return first?.type === "imported" ? first : undefined;
}

/** In a copy of a run that was still going, unfinished steps and calls are shown as running, not as failed. */
function withoutClosingEvents(events: RunEvent[]): RunEvent[] {
  const end = events.at(-1);
  if (end?.type !== "run-end" || !end.copiedWhileRunning) return events;
  const { lastSeq } = end.copiedWhileRunning;
  return events.filter((event) => event.seq <= lastSeq || event === end);
}

/** Gives each step and call the same duration, one after another. */
function withEvenTimes(events: RunEvent[]): RunEvent[] {
  let at = 0;
  return events.map((event) => {
    if (event.type === "step-end" || event.type === "call-end") at += 1;
    return { ...event, at };
  });
}

function flatten(row: StepRow | CallRow | NoteRow, rows: Row[]): void {
  rows.push(row);
  if (row.kind === "note") return;
  for (const call of row.calls) flatten(call, rows);
  if (row.kind === "call") return;
  for (const [position, draft] of row.drafts) {
    rows.push({ kind: "draft", key: `${row.key}.${position}`, streaming: !row.end, ...draft });
  }
}

function note({ seq }: RunEvent, notice: NoteRow["notice"]): NoteRow {
  return { kind: "note", key: `${seq}`, notice };
}

function newStep(start: EventOf<"step-start">, first: SegmentKind): StepRow {
  return {
    kind: "step",
    key: `${start.seq}`,
    start,
    from: start.at,
    segments: [{ kind: first, from: start.at }],
    notices: [],
    retries: [],
    silentSince: start.at,
    text: "",
    reasoning: "",
    drafts: new Map(),
    calls: [],
  };
}

/** Adds the row's fields to the tracker's own object, so that the tracker keeps the row up to date. */
function newCall(call: TrackedCall, depth: number, first: SegmentKind): CallRow {
  const { seq, at } = call.start;
  const segments = [{ kind: first, from: at }];
  return Object.assign(call, {
    kind: "call" as const,
    key: `${seq}`,
    depth,
    from: at,
    segments,
    logs: [],
    calls: [],
  });
}

function advanceStep(step: StepRow | undefined, event: StepEvent): void {
  if (!step) return;
  step.silentSince = event.at + (event.type === "step-retry" ? event.waitMs : 0);
  switch (event.type) {
    case "step-request":
      step.requestSeq = event.seq;
      resume(step, event.at);
      break;
    case "step-delta":
      resume(step, event.at);
      if (step.segments.at(-1)?.kind !== "reply") begin(step, "reply", event.at);
      if (event.part === "arguments") {
        const draft = step.drafts.get(event.call ?? 0);
        step.drafts.set(event.call ?? 0, {
          name: event.name ?? draft?.name ?? "",
          arguments: (draft?.arguments ?? "") + event.text,
        });
      } else step[event.part] += event.text;
      break;
    case "step-retry":
      resume(step, event.at);
      close(step, event.at, true);
      begin(step, "retry-wait", event.at);
      step.retries.push(event);
      step.text = "";
      step.reasoning = "";
      step.drafts.clear();
      break;
    case "step-end":
      resume(step, event.at);
      close(step, event.at, event.error !== undefined);
      step.to = event.at;
      step.end = event;
      // A step closed after a crash has no parts, and what had streamed is all that there is.
      if (event.parts.length === 0) break;
      step.text = textOf(event.parts, "text");
      step.reasoning = textOf(event.parts, "reasoning");
      step.drafts = new Map(
        event.parts
          .filter((part) => part.type === "call")
          .map((call, position) => [position, { name: call.name, arguments: call.arguments }]),
      );
  }
}

/** No event marks the end of a retry's wait, so the wait is closed when the next event arrives. */
function resume(step: StepRow, at: number): void {
  const wait = step.segments.at(-1);
  const retry = step.retries.at(-1);
  if (wait?.kind !== "retry-wait" || !retry) return;
  begin(step, "request", Math.min(at, wait.from + retry.waitMs));
}

function advanceCall(call: CallRow | undefined, event: CallEvent): void {
  if (!call) return;
  switch (event.type) {
    case "call-wait":
      begin(call, event.on, event.at);
      break;
    case "call-attempt":
      begin(call, isFallback(call, event) ? "fallback" : "attempt", event.at);
      break;
    case "call-retry":
      close(call, event.at, true);
      if (event.next === "retry") begin(call, "retry-wait", event.at);
      break;
    case "call-log":
      call.logs.push(event);
      break;
    case "call-end":
      close(call, event.at, event.outcome !== "ok");
      call.to = event.at;
  }
}

export function isFallback(call: CallRow, attempt: EventOf<"call-attempt">): boolean {
  return attempt.toolId !== call.start.toolId;
}

function begin(row: StepRow | CallRow, kind: SegmentKind, at: number): void {
  close(row, at, false);
  row.segments.push({ kind, from: at });
}

function close(row: StepRow | CallRow, at: number, failed: boolean): void {
  const open = row.segments.at(-1);
  if (!open || open.to !== undefined) return;
  open.to = at;
  if (failed) open.failed = true;
}
