import type { EventDraft } from "@/lib/domain/event";
import type { Fault } from "@/lib/domain/fault";
import { canonicalJson } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";

/**
 * Decides where faults are injected. Guards and models change the steps that a run takes, so a place is
 * never a step's number: it is "the second attempt of the first call to this tool". A retry by a
 * guard and the same call made again by the model are both that second attempt.
 */
export type FaultSchedule = {
  /** Must be given every event of the turn. */
  observe: (event: EventDraft) => void;
  /** Where the latest attempt of this call is. */
  placeOfAttempt: (callId: string) => string;
  /** Where the model's next request is. */
  placeOfRequest: () => string;
  /** The place of the model's next call to this tool. */
  placeOfWrittenCall: (toolId: string) => string;
  /** The first fault of these kinds that is injected at a place. The same seed gives the same answer. */
  pickFault: (kinds: readonly Fault["kind"][], place: string, toolId?: string) => Fault | undefined;
};

/** `reused` are the events of this turn from before a fork, so that counting continues after them. */
export function createFaultSchedule(
  faults: Fault[],
  seed: number,
  reused: EventDraft[],
): FaultSchedule {
  const counts = new Map<string, number>();
  const injections = new Map<Fault, number>();
  const bySignature = new Map<string, string>();
  const calls = new Map<string | undefined, { place: string; toolId: string; attempt?: string }>();
  let step = "";

  function next(what: string): string {
    const count = (counts.get(what) ?? 0) + 1;
    counts.set(what, count);
    return `${what} ${count}`;
  }

  function observe(event: EventDraft): void {
    if (event.type === "step-start") step = next("step");
    else if (event.type === "call-start" && event.toolId && event.arguments !== undefined) {
      const tool = `${calls.get(event.parentId)?.place ?? ""}/${event.toolId}`;
      const signature = `${tool} ${canonicalJson(event.arguments)}`;
      const place = bySignature.get(signature) ?? next(tool);
      bySignature.set(signature, place);
      calls.set(event.callId, { place, toolId: event.toolId });
    } else if (event.type === "call-attempt") {
      const call = calls.get(event.callId);
      if (call) call.attempt = next(`${call.place} attempt of ${event.toolId}`);
    }
  }

  const placeOfWrittenCall = (toolId: string): string => next(`written ${toolId}`);

  const canInject = (fault: Fault, toolId: string | undefined): boolean =>
    (fault.toolId === undefined || toolId === undefined || fault.toolId === toolId) &&
    (injections.get(fault) ?? 0) < (fault.atMost ?? Number.POSITIVE_INFINITY);

  function countInjection(fault: Fault | undefined): Fault | undefined {
    if (fault) injections.set(fault, (injections.get(fault) ?? 0) + 1);
    return fault;
  }

  for (const event of reused) {
    observe(event);
    if (event.type === "call-start" && event.toolId && !event.parentId) {
      placeOfWrittenCall(event.toolId);
    } else if (event.type === "notice" && event.from === "fault") {
      const toolId = calls.get(event.callId)?.toolId;
      countInjection(faults.find((fault) => fault.kind === event.kind && canInject(fault, toolId)));
    }
  }

  return {
    observe,
    placeOfWrittenCall,
    placeOfAttempt: (callId) => calls.get(callId)?.attempt ?? "",
    placeOfRequest: () => next(`${step} request`),
    pickFault: (kinds, place, toolId) =>
      countInjection(
        faults.find(
          (fault, index) =>
            kinds.includes(fault.kind) &&
            canInject(fault, toolId) &&
            seededRandom(seed, "fault", index, place)() < fault.rate,
        ),
      ),
  };
}
