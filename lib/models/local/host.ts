import { fork } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { createRequire } from "node:module";
import type { LocalKind } from "@/lib/domain/local-model";
import { stringifyJson } from "@/lib/utils/json";
import type { ModelLibrary } from "./library";
import type { JobRequest, JobUpdate, LaunchOptions, LocalEngine } from "./protocol";

/** After this long without work, the process is stopped to free its memory. */
const IDLE_MS = 5 * 60_000;

/** Runs each model in its own process, so that it can neither block nor crash the server. */
export type LocalRunner = {
  run: <Item>(model: ModelRef, job: unknown, signal?: AbortSignal) => AsyncIterable<Item>;
  close: () => void;
};

type ModelRef = { id: string; kind: LocalKind };
type ModelProcess = { run: LocalEngine<unknown, unknown>; stop: () => void };

export function createLocalRunner(library: ModelLibrary, threads?: number): LocalRunner {
  const processes = new Map<string, ModelProcess>();
  return {
    async *run<Item>({ id, kind }: ModelRef, job: unknown, signal = new AbortController().signal) {
      const installed = library.find(id, kind);
      const key = installed.files.join();
      const running =
        processes.get(key) ?? launch({ ...installed, threads }, () => processes.delete(key));
      processes.set(key, running);
      yield* running.run(job, signal) as AsyncIterable<Item>;
    },
    close() {
      for (const { stop } of processes.values()) stop();
    },
  };
}

function launch(settings: LaunchOptions, onEnd: () => void): ModelProcess {
  const main = createRequire(import.meta.url).resolve("#dist/local/main.js");
  const child = fork(main, [stringifyJson(settings)], {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const reports = new EventEmitter().setMaxListeners(0);
  const jobs = new Set<number>();
  let lastId = 0;
  let isOver = false;
  const idle = setTimeout(() => jobs.size === 0 && stop(), IDLE_MS).unref();
  // Sending to a dead process fails. That error is ignored, because `end` reports the exit.
  const send = (order: JobRequest): void => void child.send(order, () => {});

  function end(cause: string): void {
    if (isOver) return;
    isOver = true;
    onEnd();
    const error = `The local model's process ended (${cause}). It may have run out of memory.`;
    for (const id of jobs) reports.emit(`${id}`, { id, error });
  }

  function stop(): void {
    end("stopped");
    child.kill("SIGKILL");
  }

  child.unref();
  child
    .on("message", (report: JobUpdate) => reports.emit(`${report.id}`, report))
    .on("error", ({ message }) => end(message))
    .on("exit", (code, signal) => end(signal ?? `status ${code}`));

  async function* run(job: unknown, signal: AbortSignal): AsyncIterable<unknown> {
    const id = ++lastId;
    const arrivals: AsyncIterable<JobUpdate[]> = on(reports, `${id}`, { signal });
    jobs.add(id);
    child.channel?.ref();
    send({ id, job });
    try {
      for await (const [report] of arrivals) {
        if (report?.error) throw new Error(report.error);
        if (!report?.item) return;
        yield report.item;
      }
    } finally {
      send({ id });
      jobs.delete(id);
      idle.refresh();
      if (jobs.size === 0) child.channel?.unref();
    }
  }
  return { run, stop };
}
