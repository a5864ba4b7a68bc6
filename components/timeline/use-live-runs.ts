import { useState } from "react";
import type { RunEvent } from "@/lib/domain/event";
import type { RunView } from "@/lib/domain/run";
import { appendEvents, hasEnded, lastSeq } from "@/lib/trace/append-events";
import { type Connection, useEventStream } from "./use-event-stream";

export type LiveRuns = {
  runs: RunView[];
  setRuns: (runs: RunView[]) => void;
  running: boolean;
  connection: Connection;
};

/** A conversation whose last run is followed until it ends. */
export function useLiveRuns(initial: RunView[], streamOf: (runId: string) => string): LiveRuns {
  const [runs, setRuns] = useState(initial);
  const last = runs.at(-1);
  const liveId = last && !hasEnded(last.events) ? last.id : undefined;
  const connection = useEventStream<RunEvent[]>({
    key: liveId,
    url: () => `${streamOf(liveId ?? "")}?after=${lastSeq(last?.events ?? [])}`,
    onMessage(batch, runId) {
      setRuns((runs) =>
        runs.map((run) =>
          run.id === runId ? { ...run, events: appendEvents(run.events, batch) } : run,
        ),
      );
      return hasEnded(batch);
    },
  });
  return { runs, setRuns, running: liveId !== undefined, connection };
}
