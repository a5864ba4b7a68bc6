/** Reads the milliseconds since it was started, to a tenth. */
export function startStopwatch(): () => number {
  const began = performance.now();
  return () => Math.round((performance.now() - began) * 10) / 10;
}
