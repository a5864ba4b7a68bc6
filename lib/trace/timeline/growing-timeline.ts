import type { RunEvent } from "@/lib/domain/event";
import { type Timeline, timelineOf } from "./timeline";

type Built = { events: RunEvent[]; timeline: Timeline };

/** By a run's first event, which stays the same object as the run grows. */
const latest = new WeakMap<RunEvent, Built>();

/** Whether any event is about a step or a call that started before these. */
function refersToEarlierRows(events: RunEvent[]): boolean {
  const started = new Set<string | number>();
  return events.some((event) => {
    if (event.type === "step-start") started.add(event.step);
    if (event.type === "call-start") started.add(event.callId);
    const subjects = [
      "step" in event ? event.step : undefined,
      "callId" in event ? event.callId : undefined,
      "parentId" in event ? event.parentId : undefined,
    ];
    return subjects.some((subject) => subject !== undefined && !started.has(subject));
  });
}

function extend({ events: before, timeline }: Built, events: RunEvent[]): Timeline | undefined {
  const { imported } = timeline;
  if ((imported && !imported.recorded) || events[before.length - 1] !== before.at(-1))
    return undefined;
  if (events.length === before.length) return timeline;
  const kept = timeline.rows.findLastIndex(({ kind }) => kind === "step");
  const step = timeline.rows[kept];
  if (step?.kind !== "step") return undefined;
  const tail = events.slice(events.lastIndexOf(step.start));
  if (refersToEarlierRows(tail)) return undefined;
  const { rows, duration, end } = timelineOf(imported ? [imported, ...tail] : tail);
  return { ...timeline, duration, end, rows: timeline.rows.slice(0, kept).concat(rows) };
}

/**
 * As `timelineOf`, for a run that is asked for again as it grows. Only its last step is built
 * again, and the rows before it stay the same objects, so nothing renders them again.
 */
export function growingTimeline(events: RunEvent[]): Timeline {
  const [first] = events;
  const built = first && latest.get(first);
  const timeline = (built && extend(built, events)) ?? timelineOf(events);
  if (first) latest.set(first, { events, timeline });
  return timeline;
}
