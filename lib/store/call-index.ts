import type { EventOf, RunEvent } from "@/lib/domain/event";
import type { Tables } from "./tables";

export type RunHead = { id: string; projectId: string; startedAt: number };

/** Takes a run's events in order, and gives a row of the calls table whenever a call ends. */
export function createCallIndexer(run: RunHead): (event: RunEvent) => Tables["calls"] | undefined {
  const open = new Map<string, { start: EventOf<"call-start">; attempts: number }>();

  return (event) => {
    if (event.type === "call-start") open.set(event.callId, { start: event, attempts: 0 });
    if (event.type !== "call-attempt" && event.type !== "call-end") return undefined;
    const call = open.get(event.callId);
    if (!call) return undefined;
    if (event.type === "call-attempt") {
      call.attempts += 1;
      return undefined;
    }
    open.delete(event.callId);
    const { start, attempts } = call;
    return {
      run_id: run.id,
      seq: start.seq,
      project_id: run.projectId,
      name: JSON.stringify(start.name),
      tool_id: start.toolId === undefined ? null : JSON.stringify(start.toolId),
      outcome: event.outcome,
      attempts,
      started_at: run.startedAt + start.at,
      duration_ms: event.at - start.at,
    };
  };
}
