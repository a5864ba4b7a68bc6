import type { RunEvent } from "@/lib/domain/event";
import type { RunStore } from "./run-store";

/** How often an idle viewer polls the database, where another process may have written. */
const POLL_MS = 1_000;

export type RunFeed = {
  publish: (runId: string, events: RunEvent[]) => void;
  /** Says that another process has stored events. */
  nudge: (runId: string) => void;
  /** The preview of every event after `afterSeq`, once and in order, until the run ends or is deleted. */
  follow: (runId: string, afterSeq: number, signal: AbortSignal) => AsyncGenerator<RunEvent[]>;
};

export function createRunFeed(store: Pick<RunStore, "peek" | "eventPreviews">): RunFeed {
  const viewers = new Map<string, Set<(events: RunEvent[]) => void>>();

  async function* follow(
    runId: string,
    afterSeq: number,
    signal: AbortSignal,
  ): AsyncGenerator<RunEvent[]> {
    let published: RunEvent[] | undefined;
    let wake = (): void => {};
    const hear = (events: RunEvent[]): void => {
      // Only the latest batch is held: a slow viewer finds the gap and reads it from the database.
      published = events;
      wake();
    };
    const stop = (): void => wake();
    const others = viewers.get(runId) ?? new Set();
    viewers.set(runId, others.add(hear));
    signal.addEventListener("abort", stop);

    try {
      let next = afterSeq + 1;
      while (!signal.aborted) {
        let events: RunEvent[] = published ?? [];
        published = undefined;
        if (events[0]?.seq !== next) {
          // The status is read before the events, so that no event of an ended run is missed.
          const ended = (await store.peek(runId))?.ended ?? true;
          events = await store.eventPreviews(runId, { from: next });
          if (ended && events.length === 0) return;
        }
        const last = events.at(-1);
        if (last) {
          next = last.seq + 1;
          yield events;
          if (last.type === "run-end") return;
        }
        if (published || signal.aborted) continue;
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((resolve) => {
          wake = resolve;
          timer = setTimeout(resolve, POLL_MS);
        });
        clearTimeout(timer);
      }
    } finally {
      signal.removeEventListener("abort", stop);
      others.delete(hear);
      if (others.size === 0) viewers.delete(runId);
    }
  }

  function publish(runId: string, events: RunEvent[]): void {
    for (const hear of viewers.get(runId) ?? []) hear(events);
  }

  return { follow, publish, nudge: (runId) => publish(runId, []) };
}
