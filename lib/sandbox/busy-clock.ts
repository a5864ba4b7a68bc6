function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Gives how much of `ms` a thread has left to compute. It can have used no more than the time that
 * has passed, nor more than its whole process has, so waiting for a busy machine costs it nothing.
 */
export function startBusyClock(ms: number): () => number {
  const [began, used] = [performance.now(), processorMs()];
  return () => {
    const left = ms - (performance.now() - began);
    return left > 0 ? left : Math.max(left, ms - (processorMs() - used));
  };
}
