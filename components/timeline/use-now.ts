import { useEffect, useEffectEvent, useState } from "react";

/** Bars grow in steps, on a timer. A CSS transition would lay the page out in every frame, and delay the text. */
const BEAT_MS = 50;

/** Milliseconds since a run started, ticking while it is live, and never behind its last event. */
export function useNow(startedAt: number, lastEventAt: number, live: boolean): number {
  const [now, setNow] = useState(0);
  const beat = useEffectEvent(() => {
    // This clock may be behind the server's, and the bars must still grow.
    const byClock = Date.now() - startedAt;
    setNow(byClock >= lastEventAt ? byClock : Math.max(now, lastEventAt) + BEAT_MS);
  });
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(beat, BEAT_MS);
    return () => clearInterval(timer);
  }, [live]);
  return live ? Math.max(now, lastEventAt) : lastEventAt;
}
