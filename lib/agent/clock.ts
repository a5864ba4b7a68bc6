import { MAX_TIMER_MS } from "@/lib/utils/stopwatch";

export type Clock = {
  now: () => number;
  /** Returns the function that cancels it. */
  after: (ms: number, action: () => void) => () => void;
};

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, action) {
    const timer = setTimeout(action, Math.min(ms, MAX_TIMER_MS));
    return () => clearTimeout(timer);
  },
};

/** Resolves after `ms`, or as soon as the signal aborts. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      cancel();
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(ms, wake);
    signal.addEventListener("abort", wake);
  });
}

export type Deadline = {
  cancel: () => void;
  /** Returns the function that ends this pause. Pauses may overlap. */
  pause: () => () => void;
};

export function createDeadline(clock: Clock, ms: number, onExpiry: () => void): Deadline {
  let dueAt = clock.now() + ms;
  let stop = clock.after(ms, onExpiry);
  let pausedAt = 0;
  let pauses = 0;
  function pause(): () => void {
    if (pauses++ === 0) pausedAt = clock.now();
    stop();
    return () => {
      if (--pauses > 0) return;
      dueAt += clock.now() - pausedAt;
      stop = clock.after(dueAt - clock.now(), onExpiry);
    };
  }
  return { pause, cancel: () => void pause() };
}
