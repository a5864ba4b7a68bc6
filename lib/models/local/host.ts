import { fork } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { createRequire } from "node:module";
import type { LocalKind } from "@/lib/domain/local-model";
import { stringifyJson } from "@/lib/utils/json";
import type { Library } from "./library";
import type { Engine, Launch, Order, Report } from "./protocol";

/** After this long without work, a model gives its memory back. */
const IDLE_MS = 5 * 60_000;

/** Runs each model in a process of its own, so that neither its work nor its crash reaches the server. */
export type Host = {
  run: <Item>(
    model: { id: string; kind: LocalKind },
    job: unknown,
    signal?: AbortSignal,
  ) => AsyncIterable<Item>;
  close: () => void;
};

type Process = { run: Engine<unknown, unknown>; stop: () => void };

export function createHost(library: Library, threads?: number): Host {
  const processes = new Map<string, Process>();
  return {
    async *run<Item>(
      { id, kind }: { id: string; kind: LocalKind },
      job: unknown,
      signal = new AbortController().signal,
    ) {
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

function launch(settings: Launch, onEnd: () => void): Process {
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
  // A process that has died cannot be told anything, and `end` reports that.
  const send = (order: Order): void => void child.send(order, () => {});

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
    .on("message", (report: Report) => reports.emit(`${report.id}`, report))
    .on("error", ({ message }) => end(message))
    .on("exit", (code, signal) => end(signal ?? `status ${code}`));

  async function* run(job: unknown, signal: AbortSignal): AsyncIterable<unknown> {
    const id = ++lastId;
    const arrivals: AsyncIterable<Report[]> = on(reports, `${id}`, { signal });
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
