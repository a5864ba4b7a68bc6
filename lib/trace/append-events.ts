import type { RunEvent } from "@/lib/domain/event";

/** Adds what is new in a batch. A stream that reconnects may send an event a second time. */
export function appendEvents(events: RunEvent[], batch: RunEvent[]): RunEvent[] {
  const last = lastSeq(events);
  const fresh = batch.filter(({ seq }) => seq > last);
  return fresh.length === 0 ? events : events.concat(fresh);
}

export function lastSeq(events: RunEvent[]): number {
  return events.at(-1)?.seq ?? -1;
}

export function hasEnded(events: RunEvent[]): boolean {
  return events.at(-1)?.type === "run-end";
}
