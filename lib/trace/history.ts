import { ranRealHandler, type TrackedCall, trackCalls } from "@/lib/domain/call-tracker";
import type { EndStatus, EventDraft, RunEvent } from "@/lib/domain/event";
import type { JsonObject } from "@/lib/domain/json";
import type { CallResult, Message } from "@/lib/domain/message";

export const MAY_HAVE_TAKEN_EFFECT =
  "It had already started, so it may have taken effect. Check before you repeat it.";

const INTERRUPTED: JsonObject = {
  error: "interrupted",
  message: "The run ended before this call had a result. It may or may not have taken effect.",
};

/**
 * The conversation as the model gets it. Wherever the events were cut off,
 * every call has exactly one result, in call order, so any provider accepts it.
 */
export function historyOf(events: RunEvent[]): Message[] {
  const messages: Message[] = [];
  let awaited = new Map<string, CallResult>();
  for (const event of events) {
    if (event.type === "history") {
      messages.push(...event.messages);
    } else if (event.type === "user-message") {
      messages.push({ role: "user", text: event.text });
    } else if (event.type === "step-end") {
      if (event.error || event.finish === "cancelled" || event.parts.length === 0) continue;
      messages.push({ role: "assistant", parts: event.parts });
      const results = event.parts.flatMap((part): CallResult[] =>
        part.type === "call"
          ? [{ callId: part.id, name: part.name, isError: true, content: INTERRUPTED }]
          : [],
      );
      if (results.length > 0) messages.push({ role: "tool", results });
      awaited = new Map(results.map((result) => [result.callId, result]));
    } else if (event.type === "call-end") {
      const result = awaited.get(event.callId);
      if (!result) continue;
      result.isError = event.outcome !== "ok";
      result.content = event.sent ?? event.result;
    } else if (event.type === "result-edit") {
      const result = awaited.get(event.callId);
      if (result) Object.assign(result, { isError: event.isError, content: event.result });
    }
  }
  return messages;
}

/** A write's start is stored before it runs, so a call with no stored attempt has changed nothing. */
function interruptedCall(call: TrackedCall): EventDraft {
  const hadStarted = ranRealHandler(call);
  const effect = hadStarted ? MAY_HAVE_TAKEN_EFFECT : "It changed nothing.";
  const message = `The run ended before this call had a result. ${effect}`;
  return {
    type: "call-end",
    callId: call.start.callId,
    outcome: "interrupted",
    result: { error: "interrupted", message },
    mayHaveTakenEffect: hadStarted || undefined,
  };
}

/** Ends whatever a run left open when its process died, innermost first, and then the run. */
export function closingEvents(events: RunEvent[], status: EndStatus): EventDraft[] {
  if (events.some(({ type }) => type === "run-end")) return [];
  const running = [...trackCalls(events).calls.values()].filter(({ end }) => !end);
  const closing = running.reverse().map(interruptedCall);
  const last = events.findLast(({ type }) => type === "step-start" || type === "step-end");
  if (last?.type === "step-start") {
    closing.push({ type: "step-end", step: last.step, parts: [], finish: "cancelled", usage: {} });
  }
  return [...closing, { type: "run-end", status }];
}
