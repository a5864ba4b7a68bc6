/** Reading the CPU time is a slow system call, and a clock is started for every request. */
const READ_EVERY_MS = 10;
let last = { at: Number.NEGATIVE_INFINITY, ms: 0 };

function processorMs(): number {
  const at = performance.now();
  if (at - last.at < READ_EVERY_MS) return last.ms;
  const { user, system } = process.cpuUsage();
  last = { at, ms: (user + system) / 1000 };
  return last.ms;
}

/**
 * Returns a function that tells how much of `ms` is left. Time counts only as far as the process has
 * used the CPU, so code does not time out because it waited on a busy machine.
 */
export function startBusyClock(ms: number): () => number {
  const [began, used] = [performance.now(), processorMs()];
  return () => {
    const left = ms - (performance.now() - began);
    return left > 0 ? left : Math.max(left, ms - (processorMs() - used));
  };
}
