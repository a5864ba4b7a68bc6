import { setImmediate } from "node:timers/promises";
import type { Clock } from "@/lib/agent/clock";

/** A clock that jumps to its next timer whenever nothing else can move, so waits cost no real time. */
export function virtualClock(): Clock & { drive: (work: Promise<unknown>) => Promise<void> } {
  let now = 0;
  const timers = new Set<{ at: number; action: () => void }>();
  return {
    now: () => now,
    after(ms, action) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async drive(work) {
      const done = work.then(() => true);
      while (!(await Promise.race([done, setImmediate(false)]))) {
        const [next] = [...timers].sort((a, b) => a.at - b.at);
        if (!next) throw new Error("The work is stuck, with no timer left to wake it.");
        timers.delete(next);
        now = next.at;
        next.action();
      }
    },
  };
}
