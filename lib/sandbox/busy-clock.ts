function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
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
