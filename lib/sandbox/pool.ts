import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { LIMITS } from "@/lib/domain/limits";
import { messageOf } from "@/lib/utils/errors";
import { startBusyClock } from "./busy-clock";
import type { FromVm } from "./protocol";
import type { Envelope, ThreadJob, ThreadReport, VmStart } from "./thread/messages";

/** Native calls ignore the timeout's interrupt, so after this long their thread is terminated. */
const WATCHDOG_MS = LIMITS.sandboxBusyMs + 1_500;
/** A thread that spends this long on one job no longer counts as available. */
const STALL_MS = 150;
const USUAL_THREADS = Math.min(4, availableParallelism());
const MAX_THREADS = 12;
/** A thread that holds no VM is ended after this long, to free its memory. */
const IDLE_MS = 60_000;
const BACKLOG_PER_THREAD = 8;
/** A call is validated and then executed. Switching VMs in between would cost more than both. */
const MAX_JOBS_IN_A_ROW = 2;

export type ExitReason = { cause: "memory" | "watchdog" | "fault" | "closed"; detail?: string };
type VmListener = {
  onMessage: (message: FromVm, owner: number) => void;
  onExit: (reason: ExitReason) => void;
};
type VmHandle = { send: (envelope: Envelope) => void; close: () => void };
export type Pool = {
  open: (start: VmStart, listener: VmListener) => VmHandle;
  warmUp: () => void;
  close: () => Promise<void>;
};

type Vm = VmListener & {
  inbox: Envelope[];
  /** What a thread needs to start or resume it. Undefined while a thread holds it. */
  stored?: ThreadJob["vm"];
};

type Thread = {
  worker: Worker;
  current?: Vm;
  /** How many jobs in a row it has run for the VM that it holds. */
  jobs: number;
  /** The VM that it held before, until the snapshot of that VM arrives. */
  parking?: Vm;
  isBusy: boolean;
  isStalled: boolean;
  timers: NodeJS.Timeout[];
};

/**
 * Runs many QuickJS VMs on a few threads. A thread holds one VM at a time while the others wait here
 * as memory snapshots, so terminating a thread ends only the VM that caused the problem.
 */
export function createPool(): Pool {
  const threads = new Set<Thread>();
  const openVms = new Set<Vm>();
  const waiting = new Set<Vm>();
  let isScheduled = false;

  function forget(vm: Vm): boolean {
    waiting.delete(vm);
    vm.stored = undefined;
    return openVms.delete(vm);
  }

  function kill(vm: Vm | undefined, reason: ExitReason): void {
    if (vm && forget(vm)) vm.onExit(reason);
  }

  function schedule(): void {
    if (isScheduled) return;
    isScheduled = true;
    // The calls of one step arrive together, and are sent as one job.
    setImmediate(() => {
      isScheduled = false;
      dispatch();
    });
  }

  function unwatch(thread: Thread): void {
    for (const timer of thread.timers.splice(0)) clearTimeout(timer);
  }

  function watch(thread: Thread): void {
    unwatch(thread);
    function onStall(): void {
      thread.isStalled = true;
      schedule();
    }
    const timeLeft = startBusyClock(WATCHDOG_MS);
    function check(watchdog: NodeJS.Timeout): void {
      if (!thread.timers.includes(watchdog)) return;
      if (timeLeft() > 0) arm();
      else void end(thread, { cause: "watchdog" });
    }
    function arm(): void {
      // If the main thread was blocked, a report may be queued. `setImmediate` lets it arrive first.
      const watchdog: NodeJS.Timeout = setTimeout(() => setImmediate(check, watchdog), timeLeft());
      thread.timers.push(watchdog);
    }
    thread.timers.push(setTimeout(onStall, STALL_MS));
    arm();
  }

  function markIdle(thread: Thread): void {
    thread.worker.unref();
    const endIfUnused = (): unknown => isOccupied(thread) || end(thread, { cause: "closed" });
    thread.timers.push(setInterval(endIfUnused, IDLE_MS).unref());
  }

  async function end(thread: Thread, reason: ExitReason): Promise<void> {
    if (!threads.delete(thread)) return;
    unwatch(thread);
    kill(thread.current, reason);
    kill(thread.parking, reason);
    schedule();
    await thread.worker.terminate();
  }

  function onReport(thread: Thread, report: ThreadReport): void {
    const vm = thread.current;
    if (report.type === "parked") {
      if (thread.parking) thread.parking.stored = { snapshot: report.snapshot };
      thread.parking = undefined;
      dispatch();
    } else if (report.type === "started") watch(thread);
    else if (report.type === "output") {
      watch(thread);
      for (const message of report.messages) {
        if (vm && openVms.has(vm)) vm.onMessage(message, report.owner);
      }
    } else {
      if (report.type === "crashed") kill(vm, report);
      unwatch(thread);
      thread.isBusy = false;
      thread.isStalled = false;
      markIdle(thread);
      schedule();
    }
  }

  function spawn(): Thread {
    const file = createRequire(import.meta.url).resolve("#dist/sandbox/worker.js");
    // QuickJS must reach its own stack limit before the thread's.
    const worker = new Worker(file, { env: {}, execArgv: [], resourceLimits: { stackSizeMb: 32 } });
    const thread: Thread = { worker, jobs: 0, isBusy: false, isStalled: false, timers: [] };
    worker.on("message", (report: ThreadReport) => threads.has(thread) && onReport(thread, report));
    worker.on("error", (error) => end(thread, { cause: "fault", detail: messageOf(error) }));
    threads.add(thread);
    return thread;
  }

  function isOccupied({ current }: Thread): boolean {
    return current !== undefined && openVms.has(current);
  }

  function threadFor(vm: Vm): Thread | undefined {
    const all = [...threads];
    const idle = all.filter(({ isBusy }) => !isBusy);
    if (!vm.stored) return idle.find(({ current }) => current === vm);
    if (idle.length > 0) return idle.find((thread) => !isOccupied(thread)) ?? idle[0];
    const working = all.filter(({ isStalled }) => !isStalled).length;
    const wanted = Math.min(USUAL_THREADS, Math.ceil(waiting.size / BACKLOG_PER_THREAD));
    return working < wanted && all.length < MAX_THREADS ? spawn() : undefined;
  }

  function assign(thread: Thread, vm: Vm): void {
    const park = thread.current !== vm && isOccupied(thread);
    const job: ThreadJob = { park, vm: vm.stored, envelopes: vm.inbox.splice(0) };
    Object.assign(thread, {
      parking: park ? thread.current : undefined,
      jobs: thread.current === vm ? thread.jobs + 1 : 1,
      current: vm,
      isBusy: true,
    });
    vm.stored = undefined;
    waiting.delete(vm);
    unwatch(thread);
    thread.worker.ref();
    thread.worker.postMessage(job, job.vm && "snapshot" in job.vm ? [job.vm.snapshot.pages] : []);
  }

  function dispatch(): void {
    for (const thread of threads) {
      const { current, isBusy, jobs } = thread;
      if (current && waiting.has(current) && !isBusy && jobs < MAX_JOBS_IN_A_ROW)
        assign(thread, current);
    }
    for (const vm of waiting) {
      const thread = threadFor(vm);
      if (thread) assign(thread, vm);
      else if (vm.stored) return;
    }
  }

  return {
    open(start, listener) {
      const vm: Vm = { ...listener, inbox: [], stored: { start } };
      openVms.add(vm);
      return {
        send(envelope) {
          if (!openVms.has(vm)) return;
          vm.inbox.push(envelope);
          waiting.add(vm);
          schedule();
        },
        close: () => kill(vm, { cause: "closed" }),
      };
    },
    warmUp() {
      if (threads.size === 0) markIdle(spawn());
    },
    async close() {
      for (const vm of openVms) kill(vm, { cause: "closed" });
      await Promise.all([...threads].map((thread) => end(thread, { cause: "closed" })));
    },
  };
}
