import { argumentsOf, trackCalls } from "@/lib/domain/call-tracker";
import type { Outcome, RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { AssistantPart } from "@/lib/domain/message";
import type { RunStatus } from "@/lib/domain/run";
import type { Repair } from "@/lib/domain/tool";

type CallSummary = {
  callId: string;
  name: string;
  toolId?: string;
  parentId?: string;
  arguments: Json;
  repairs: Repair[];
  /** Left out while the call is open. */
  outcome?: Outcome;
  /** Set for a write that was stopped after it had started. */
  mayHaveTakenEffect?: boolean;
  /** How often a handler started, fallbacks included: 0 for a refused or cached call. */
  attempts: number;
  /** A mock gave its result. */
  mocked: boolean;
};

export type Summary = {
  status: RunStatus;
  reason?: string;
  /** The last reply's text, unless that reply failed or made calls. */
  answer: string;
  calls: CallSummary[];
};

export function textOf(parts: AssistantPart[], type: "text" | "reasoning"): string {
  return parts.map((part) => (part.type === type ? part.text : "")).join("");
}

/** The status, answer and calls of a run, from all of its events or from those so far. */
export function summarize(events: RunEvent[]): Summary {
  const tracker = trackCalls(events);
  const calls = [...tracker.calls.values()].map((call): CallSummary => {
    const { callId, name, toolId, parentId } = call.start;
    return {
      callId,
      name,
      toolId,
      parentId,
      arguments: argumentsOf(call),
      repairs: call.repairs,
      attempts: call.attempts.length,
      mocked: !!call.end && !!call.mock,
      ...(call.end && { outcome: call.end.outcome }),
      ...(call.end?.mayHaveTakenEffect && { mayHaveTakenEffect: true }),
    };
  });

  const step = events.findLast(({ type }) => type === "step-start" || type === "step-end");
  const answered =
    step?.type === "step-end" && !step.error && !step.parts.some(({ type }) => type === "call");
  const answer = answered ? textOf(step.parts, "text") : "";

  const end = events.find((event) => event.type === "run-end");
  if (end) return { status: end.status, reason: end.reason, answer, calls };
  const status = tracker.isWaitingForPerson() ? "waiting" : "running";
  return { status: events.length === 0 ? "queued" : status, answer, calls };
}
