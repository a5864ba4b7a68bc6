/** Reads the milliseconds since it was started, to a tenth. */
export function startStopwatch(): () => number {
  const began = performance.now();
  return () => Math.round((performance.now() - began) * 10) / 10;
}

/** With a longer delay, `setTimeout` fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
