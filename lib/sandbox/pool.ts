import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { LIMITS } from "@/lib/domain/limits";
import { messageOf } from "@/lib/utils/errors";
import { startBusyClock } from "./busy-clock";
import type { FromVm } from "./protocol";
import {
  type Envelope,
  LOADING,
  type MemorySnapshot,
  seedEnvelope,
  type ThreadJob,
  type ThreadReport,
  transferable,
  type VmStart,
} from "./thread/messages";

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
const EMPTY: MemorySnapshot = { byteLength: 0, offsets: [], pages: new ArrayBuffer(0) };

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
  key: string;
  inbox: Envelope[];
  /** Its memory when it had loaded. A parked VM keeps only the pages that it has changed since. */
  base: MemorySnapshot;
  /** What a thread needs to start or resume it. Undefined while a thread holds it. */
  stored?: ThreadJob["vm"];
};

type Thread = {
  worker: Worker;
  current?: Vm;
  /** How many jobs in a row it has run for the VM that it holds. */
  jobs: number;
  /** The VM that it held before, until the changes of that VM arrive. */
  parking?: Vm;
  /** The key of the source that it is loading, for other VMs to copy. */
  loading?: string;
  isBusy: boolean;
  isStalled: boolean;
  timers: NodeJS.Timeout[];
};

function startOf({ stored }: Vm): VmStart | undefined {
  return stored && "start" in stored ? stored.start : undefined;
}

/**
 * Runs many QuickJS VMs on a few threads. A thread holds one VM at a time while the others wait here
 * as the pages of memory that they changed, so terminating a thread ends only the VM that caused the problem.
 */
export function createPool(): Pool {
  const threads = new Set<Thread>();
  const openVms = new Set<Vm>();
  const waiting = new Set<Vm>();
  /** Freshly loaded sources. They expire, since a module may have read the clock. */
  const loaded = new LRUCache<string, { base: MemorySnapshot; messages: FromVm[] }>({
    ttl: 60_000,
    ttlAutopurge: true,
    maxSize: 64 * 1024 * 1024,
    sizeCalculation: ({ base }) => base.pages.byteLength,
  });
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

  /** By the busy clock, since more threads would only slow a machine that is short of CPU. */
  function afterBusy(thread: Thread, ms: number, act: () => void): void {
    const timeLeft = startBusyClock(ms);
    function check(timer: NodeJS.Timeout): void {
      if (!thread.timers.includes(timer)) return;
      if (timeLeft() > 0) arm();
      else act();
    }
    function arm(): void {
      // If the main thread was blocked, a report may be queued. `setImmediate` lets it arrive first.
      const timer: NodeJS.Timeout = setTimeout(() => setImmediate(check, timer), timeLeft());
      thread.timers.push(timer);
    }
    arm();
  }

  function watch(thread: Thread): void {
    unwatch(thread);
    afterBusy(thread, STALL_MS, () => {
      thread.isStalled = true;
      schedule();
      afterBusy(thread, WATCHDOG_MS - STALL_MS, () => void end(thread, { cause: "watchdog" }));
    });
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
      if (thread.parking) thread.parking.stored = { changes: report.changes };
      thread.parking = undefined;
      dispatch();
    } else if (report.type === "loaded") {
      if (!vm) return;
      vm.base = report.base;
      loaded.set(vm.key, report);
      thread.loading = undefined;
      schedule();
    } else if (report.type === "started") watch(thread);
    else if (report.type === "output") {
      watch(thread);
      for (const message of report.messages) {
        if (vm && openVms.has(vm)) vm.onMessage(message, report.owner);
      }
    } else {
      if (report.type === "crashed") kill(vm, report);
      unwatch(thread);
      thread.loading = undefined;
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

  /** Loading is slow, so one thread does it and the other VMs of that source wait for the copy. */
  function awaitsCopy(vm: Vm): boolean {
    const isNew = startOf(vm) !== undefined && !loaded.has(vm.key);
    return isNew && [...threads].some(({ loading }) => loading === vm.key);
  }

  /** Lets a new VM begin as a copy of one that has just loaded, and gives what that one reported. */
  function skipLoading(vm: Vm): FromVm[] {
    const ready = loaded.get(vm.key);
    const start = startOf(vm);
    if (!start || !ready?.messages.some((one) => one.type === "loaded" && one.reusable)) return [];
    vm.inbox.unshift(seedEnvelope(start.seed));
    Object.assign(vm, { base: ready.base, stored: {} });
    return ready.messages;
  }

  function assign(thread: Thread, vm: Vm): void {
    const messages = skipLoading(vm);
    const park = thread.current !== vm && isOccupied(thread);
    const base = vm.base === thread.current?.base ? undefined : vm.base;
    const job: ThreadJob = { park, vm: vm.stored, base, envelopes: vm.inbox.splice(0) };
    Object.assign(thread, {
      parking: park ? thread.current : undefined,
      jobs: thread.current === vm ? thread.jobs + 1 : 1,
      current: vm,
      loading: startOf(vm)?.seed === undefined ? undefined : vm.key,
      isBusy: true,
    });
    vm.stored = undefined;
    waiting.delete(vm);
    unwatch(thread);
    thread.worker.ref();
    thread.worker.postMessage(
      job,
      transferable(job.vm && "changes" in job.vm ? job.vm.changes : undefined),
    );
    for (const message of messages) vm.onMessage(message, LOADING);
  }

  function dispatch(): void {
    for (const thread of threads) {
      const { current, isBusy, jobs } = thread;
      if (current && waiting.has(current) && !isBusy && jobs < MAX_JOBS_IN_A_ROW)
        assign(thread, current);
    }
    for (const vm of waiting) {
      if (awaitsCopy(vm)) continue;
      const thread = threadFor(vm);
      if (thread) assign(thread, vm);
      else if (vm.stored) return;
    }
  }

  return {
    open(start, listener) {
      const vm: Vm = { ...listener, key: start.key, base: EMPTY, inbox: [], stored: { start } };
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
