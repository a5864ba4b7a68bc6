import type { Outcome, RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { AssistantPart } from "@/lib/domain/message";
import { createMockTracker } from "@/lib/domain/mocks";
import type { RunStatus } from "@/lib/domain/run";
import type { Repair } from "@/lib/domain/tool";
import { isOnPerson } from "@/lib/domain/waits";

type CallSummary = {
  callId: string;
  name: string;
  toolId?: string;
  parentId?: string;
  /** What the handler got. If none ran, what the model wrote: as text where that is not JSON. */
  arguments: Json;
  repairs: Repair[];
  /** Left out while the call is open. */
  outcome?: Outcome;
  /** Set for a write that was cut short after it had started. */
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

/** What a run came to, or has come to so far. */
export function summarize(events: RunEvent[]): Summary {
  const calls = new Map<string, CallSummary>();
  const awaitingPerson = new Set<string>();
  const mocks = createMockTracker();
  let answer = "";

  for (const event of events) {
    mocks.take(event);
    switch (event.type) {
      case "step-start":
        answer = "";
        break;
      case "step-end":
        if (!event.error && !event.parts.some(({ type }) => type === "call")) {
          answer = textOf(event.parts, "text");
        }
        break;
      case "call-start":
        calls.set(event.callId, {
          callId: event.callId,
          name: event.name,
          toolId: event.toolId,
          parentId: event.parentId,
          arguments: event.arguments === undefined ? event.rawArguments : event.arguments,
          repairs: [],
          attempts: 0,
          mocked: false,
        });
        break;
      case "call-repair":
        calls.get(event.callId)?.repairs.push(...event.repairs);
        break;
      case "call-wait":
        if (isOnPerson(event.on)) awaitingPerson.add(event.callId);
        else awaitingPerson.delete(event.callId);
        break;
      case "call-attempt": {
        awaitingPerson.delete(event.callId);
        const call = calls.get(event.callId);
        if (call && ++call.attempts === 1) call.arguments = event.arguments;
        break;
      }
      case "call-end": {
        awaitingPerson.delete(event.callId);
        const call = calls.get(event.callId);
        if (!call) break;
        call.outcome = event.outcome;
        call.mocked = mocks.of(event.callId).mocked;
        if (call && event.mayHaveTakenEffect) call.mayHaveTakenEffect = true;
        break;
      }
      case "run-end":
        return { status: event.status, reason: event.reason, answer, calls: [...calls.values()] };
    }
  }

  const open = awaitingPerson.size > 0 ? "waiting" : "running";
  return { status: events.length === 0 ? "queued" : open, answer, calls: [...calls.values()] };
}
