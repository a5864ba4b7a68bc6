import type { RunEvent } from "./event";

type MockUse = {
  /** A mock gave the call's result. */
  mocked: boolean;
  /**
   * The mock took the place of a real handler: one that cannot run here, that a trial may not run,
   * or that failed and has the mock as its fallback. This is false for a tool that has no handler,
   * and for one that the user set to a mock.
   */
  isStandIn: boolean;
};

const NO_MOCK: MockUse = { mocked: false, isStandIn: false };
const STAND_IN: MockUse = { mocked: true, isStandIn: true };
const FROM_CACHE = ["cache-hit", "cache-joined"];
/** Injected faults that strike in place of the handler. */
const BEFORE_HANDLER = ["tool-429", "tool-500", "timeout"];

export type MockTracker = { take: (event: RunEvent) => void; of: (callId: string) => MockUse };

/** Takes a run's events in order, and knows for each call whether a mock answered it. */
export function createMockTracker(): MockTracker {
  type Call = { toolId?: string; triedRealHandler?: boolean; use: MockUse };
  const calls = new Map<string, Call>();
  const lastByTool = new Map<string | undefined, Call>();

  function take(event: RunEvent): void {
    if (event.type === "call-start") {
      calls.set(event.callId, { toolId: event.toolId, use: NO_MOCK });
    }
    if (event.type !== "call-attempt" && event.type !== "notice") return;
    const call = calls.get(event.callId ?? "");
    if (!call) return;
    if (event.type === "call-attempt") {
      const mocked = event.handler === "mock";
      call.triedRealHandler ||= !mocked;
      call.use = { mocked, isStandIn: mocked && call.triedRealHandler };
      lastByTool.set(call.toolId, call);
    } else if (event.kind === "mocked") call.use = STAND_IN;
    else if (event.from === "fault" && BEFORE_HANDLER.includes(event.kind)) call.use = NO_MOCK;
    else if (FROM_CACHE.includes(event.kind)) {
      call.use = lastByTool.get(call.toolId)?.use ?? NO_MOCK;
    }
  }
  return { take, of: (callId) => calls.get(callId)?.use ?? NO_MOCK };
}
