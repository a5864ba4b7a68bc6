import type { Progress } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/results";
import { plural } from "@/lib/domain/values";
import type { Experiments } from "@/lib/server/experiments/experiments";
import { formatCost } from "@/lib/trace/format";

const WIDTH = 24;
const REDRAW_MS = 200;
const CLEAR_LINE = "\r\u001b[K";

function barOf({ done, trials, outages, costUsd, waitingUntil }: Progress): string {
  const parts = [
    `${"█".repeat(Math.floor((WIDTH * done) / trials)).padEnd(WIDTH, "░")} ${done}/${trials}`,
    costUsd && formatCost(costUsd),
    outages && plural(outages, "outage"),
    waitingUntil && `rate limit: waiting ${Math.ceil((waitingUntil - Date.now()) / 1000)} s`,
  ];
  return parts.filter(Boolean).join("  ");
}

/** Waits for an experiment, with a progress bar where standard error is a terminal. Ctrl+C stops it. */
export async function watchExperiment(
  experiments: Experiments,
  id: string,
): Promise<ExperimentView> {
  let isOver = !process.stderr.isTTY;
  async function draw(): Promise<void> {
    const progress = await experiments.progress(id);
    if (progress && !isOver) process.stderr.write(CLEAR_LINE + barOf(progress));
  }
  const timer = isOver ? undefined : setInterval(draw, REDRAW_MS);
  const stop = (): void => void experiments.stop(id);
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    return await experiments.finished(id);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    clearInterval(timer);
    if (!isOver) process.stderr.write(CLEAR_LINE);
    isOver = true;
  }
}
