import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import type { RunEvent } from "@/lib/domain/event";
import type { RunView } from "@/lib/domain/run";
import { appendEvents, hasEnded, lastSeq } from "@/lib/trace/append-events";

/** `gone`: the run was deleted, or its link revoked. */
export type Connection = "fine" | "reconnecting" | "gone";

export type LiveRuns = {
  runs: RunView[];
  setRuns: (runs: RunView[]) => void;
  running: boolean;
  connection: Connection;
};

const RECONNECT_MS = 1000;

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** An EventSource does not tell why it was refused. */
async function isGone(url: string): Promise<boolean> {
  const response = await fetch(url).catch(() => undefined);
  response?.body?.cancel();
  return response?.status === 404;
}

/**
 * A conversation whose last run is followed until it ends. A browser allows six streams to one
 * origin across all tabs, so a hidden tab gives its own up and catches up when it is shown.
 */
export function useLiveRuns(initial: RunView[], streamOf: (runId: string) => string): LiveRuns {
  const [runs, setRuns] = useState(initial);
  const [connection, setConnection] = useState<Connection>("fine");
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => true,
  );
  const last = runs.at(-1);
  const liveId = last && !hasEnded(last.events) ? last.id : undefined;
  const resumeUrl = useEffectEvent(
    (runId: string) => `${streamOf(runId)}?after=${lastSeq(last?.events ?? [])}`,
  );

  useEffect(() => {
    if (liveId === undefined || !visible) return;
    let stream: EventSource;
    let timer: number | undefined;
    let wanted = true;

    const connect = (): void => {
      stream = new EventSource(resumeUrl(liveId));
      stream.onopen = () => setConnection("fine");
      stream.onmessage = (message: MessageEvent<string>) => {
        const batch: RunEvent[] = JSON.parse(message.data);
        if (hasEnded(batch)) stream.close();
        setRuns((runs) =>
          runs.map((run) =>
            run.id === liveId ? { ...run, events: appendEvents(run.events, batch) } : run,
          ),
        );
      };
      // The browser would give up after one bad answer, such as a proxy's during a restart.
      stream.onerror = async () => {
        const refused = stream.readyState === EventSource.CLOSED;
        stream.close();
        const gone = refused && (await isGone(stream.url));
        if (!wanted) return;
        setConnection(gone ? "gone" : "reconnecting");
        if (!gone) timer = window.setTimeout(connect, RECONNECT_MS);
      };
    };

    connect();
    return () => {
      wanted = false;
      stream.close();
      window.clearTimeout(timer);
      setConnection("fine");
    };
  }, [liveId, visible]);

  return { runs, setRuns, running: liveId !== undefined, connection };
}
