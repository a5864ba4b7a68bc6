import type { EventOf, RunEvent } from "./event";
import type { Json } from "./json";
import type { Notice } from "./notice";
import type { Repair } from "./tool";

/** What the events so far say about one tool call. */
export type TrackedCall = {
  start: EventOf<"call-start">;
  repairs: Repair[];
  /** One for each time that a handler started, fallbacks included. */
  attempts: { start: EventOf<"call-attempt">; retry?: EventOf<"call-retry"> }[];
  notices: Notice[];
  /**
   * Set if a mock gave the result. A `stand-in` replaced a real handler: one that cannot run here,
   * that a trial may not run, or that failed and has the mock as its fallback. An `intended` mock
   * belongs to a tool that has no handler, or that the user set to a mock.
   */
  mock?: "intended" | "stand-in";
  /** Left out while the call is running. */
  end?: EventOf<"call-end">;
};

type CallTracker = {
  /** By call id, in the order in which they started. */
  calls: ReadonlyMap<string | undefined, TrackedCall>;
  /** Takes the next event of a run. Returns the updated call, if the event is about one. */
  take: (event: RunEvent) => TrackedCall | undefined;
  /** Whether a call waits for an approval or a typed result, which makes its run `waiting`. */
  isWaitingForPerson: () => boolean;
};

const CACHE_NOTICES = ["cache-hit", "cache-joined"];
const FAULTS_THAT_SKIP_THE_HANDLER = ["tool-429", "tool-500", "timeout"];

/** The one reducer that joins the events of each call. An event is handled as it arrives, once. */
export function createCallTracker(): CallTracker {
  const calls = new Map<string | undefined, TrackedCall>();
  const lastAttemptedByTool = new Map<string | undefined, TrackedCall>();
  const waitingForPerson = new Set<TrackedCall>();

  function take(event: RunEvent): TrackedCall | undefined {
    if (!("callId" in event) || event.type === "result-edit") return undefined;
    if (event.type === "call-start") {
      calls.set(event.callId, { start: event, repairs: [], attempts: [], notices: [] });
    }
    const call = calls.get(event.callId);
    if (!call) return undefined;
    switch (event.type) {
      case "call-repair":
        call.repairs.push(...event.repairs);
        break;
      case "call-wait":
        if (event.on === "approval" || event.on === "result") waitingForPerson.add(call);
        else waitingForPerson.delete(call);
        break;
      case "call-attempt":
        waitingForPerson.delete(call);
        if (event.handler !== "mock") call.mock = undefined;
        else call.mock = ranRealHandler(call) ? "stand-in" : "intended";
        call.attempts.push({ start: event });
        lastAttemptedByTool.set(call.start.toolId, call);
        break;
      case "call-retry": {
        const attempt = call.attempts.at(-1);
        if (attempt) attempt.retry = event;
        break;
      }
      case "notice":
        call.notices.push(event);
        if (event.kind === "mocked") call.mock = "stand-in";
        else if (event.from === "fault" && FAULTS_THAT_SKIP_THE_HANDLER.includes(event.kind)) {
          call.mock = undefined;
        } else if (CACHE_NOTICES.includes(event.kind)) {
          call.mock = lastAttemptedByTool.get(call.start.toolId)?.mock;
        }
        break;
      case "call-end":
        waitingForPerson.delete(call);
        call.end = event;
    }
    return call;
  }
  return { calls, take, isWaitingForPerson: () => waitingForPerson.size > 0 };
}

export function trackCalls(events: RunEvent[]): CallTracker {
  const tracker = createCallTracker();
  for (const event of events) tracker.take(event);
  return tracker;
}

export function ranRealHandler({ attempts }: TrackedCall): boolean {
  return attempts.some(({ start }) => start.handler !== "mock");
}

export function hasInjectedFault({ notices }: TrackedCall): boolean {
  return notices.some(({ from }) => from === "fault");
}

/** What the handler got. If none ran, what the model wrote: as text where that is not JSON. */
export function argumentsOf({ start, attempts }: TrackedCall): Json {
  if (attempts[0]) return attempts[0].start.arguments;
  return start.arguments === undefined ? start.rawArguments : start.arguments;
}
