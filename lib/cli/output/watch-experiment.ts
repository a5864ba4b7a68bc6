import type { Progress } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import type { Api } from "@/lib/server/api/router";
import { formatCost } from "@/lib/trace/format";
import { NOTABLE_SILENCE_MS } from "@/lib/trace/silence";
import { plural } from "@/lib/utils/phrases";
import { oneLine } from "./terminal";

const WIDTH = 24;
const REDRAW_MS = 200;
const CLEAR_LINE = "\r\u001b[K";

export function barOf({ done, trials, outages, costUsd, waitingUntil }: Progress): string {
  const parts = [
    `${"█".repeat(Math.floor((WIDTH * done) / trials)).padEnd(WIDTH, "░")} ${done}/${trials}`,
    costUsd && formatCost(costUsd),
    outages && plural(outages, "outage"),
    waitingUntil && `rate limit: waiting ${Math.ceil((waitingUntil - Date.now()) / 1000)} s`,
  ];
  return parts.filter(Boolean).join("  ");
}

type Watched<Value> = {
  finished: () => Promise<Value>;
  stop: () => Promise<void>;
  line: () => Promise<string>;
};

/** Waits for a job, with a line of progress where standard error is a terminal. Ctrl+C stops it. */
export async function watch<Value>(job: Watched<Value>): Promise<Value> {
  let isOver = !process.stderr.isTTY;
  let shown = { progress: "", since: Date.now() };
  async function draw(): Promise<void> {
    const progress = await job.line();
    if (progress !== shown.progress) shown = { progress, since: Date.now() };
    const waited = Date.now() - shown.since;
    const line =
      waited < NOTABLE_SILENCE_MS
        ? progress
        : `${progress}  waiting for a reply: ${Math.floor(waited / 1000)} s`;
    if (!isOver)
      process.stderr.write(CLEAR_LINE + oneLine(line, process.stderr.columns || undefined));
  }
  // If the job cannot be read any more, `finished` reports why.
  const timer = isOver ? undefined : setInterval(() => draw().catch(() => {}), REDRAW_MS);
  const stop = (): void => void job.stop();
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    return await job.finished();
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    clearInterval(timer);
    if (!isOver) process.stderr.write(CLEAR_LINE);
    isOver = true;
  }
}

export function watchExperiment({ experiments }: Api, id: string): Promise<ExperimentView> {
  return watch({
    finished: () => experiments.finished({ id }),
    stop: () => experiments.stop({ id }),
    line: () => experiments.progress({ id }).then(barOf),
  });
}
