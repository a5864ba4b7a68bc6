import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { LIMITS } from "@/lib/domain/limits";
import { messageOf } from "@/lib/utils/errors";
import { startBusyClock } from "./busy-clock";
import type { FromGuest } from "./protocol";
import type { Envelope, Job, Report, Start } from "./thread/messages";

/** Native calls ignore the timeout's interrupt, so after this long their thread is terminated. */
const WATCHDOG_MS = LIMITS.sandboxBusyMs + 1_500;
/** A thread that spends this long on one job no longer counts as available. */
const STALL_MS = 150;
const STEADY_THREADS = Math.min(4, availableParallelism());
const MOST_THREADS = 12;
/** A thread that holds no VM is ended after this long, to free its memory. */
const IDLE_MS = 60_000;
const BACKLOG_PER_THREAD = 8;
/** A call is validated and then executed. Switching VMs in between would cost more than both. */
const JOBS_A_TURN = 2;

export type Death = { cause: "memory" | "watchdog" | "fault" | "closed"; detail?: string };
type GuestListener = {
  onMessage: (message: FromGuest, owner: number) => void;
  onDeath: (death: Death) => void;
};
type GuestHandle = { send: (envelope: Envelope) => void; close: () => void };
export type Pool = {
  open: (start: Start, listener: GuestListener) => GuestHandle;
  warmUp: () => void;
  close: () => Promise<void>;
};

type Guest = GuestListener & {
  inbox: Envelope[];
  /** What a thread needs to start or resume it. Undefined while a thread holds it. */
  stored?: Job["guest"];
};

type Thread = {
  worker: Worker;
  holds?: Guest;
  /** How many jobs in a row it has run for the VM that it holds. */
  jobs: number;
  /** The VM that it held before, until the snapshot of that VM arrives. */
  parking?: Guest;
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
  const living = new Set<Guest>();
  const waiting = new Set<Guest>();
  let isScheduled = false;

  function forget(guest: Guest): boolean {
    waiting.delete(guest);
    guest.stored = undefined;
    return living.delete(guest);
  }

  function kill(guest: Guest | undefined, death: Death): void {
    if (guest && forget(guest)) guest.onDeath(death);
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

  function rest(thread: Thread): void {
    thread.worker.unref();
    const retire = (): unknown => isOccupied(thread) || end(thread, { cause: "closed" });
    thread.timers.push(setInterval(retire, IDLE_MS).unref());
  }

  async function end(thread: Thread, death: Death): Promise<void> {
    if (!threads.delete(thread)) return;
    unwatch(thread);
    kill(thread.holds, death);
    kill(thread.parking, death);
    schedule();
    await thread.worker.terminate();
  }

  function onReport(thread: Thread, report: Report): void {
    const guest = thread.holds;
    if (report.type === "parked") {
      if (thread.parking) thread.parking.stored = { image: report.image };
      thread.parking = undefined;
      dispatch();
    } else if (report.type === "started") watch(thread);
    else if (report.type === "output") {
      watch(thread);
      for (const message of report.messages) {
        if (guest && living.has(guest)) guest.onMessage(message, report.owner);
      }
    } else {
      if (report.type === "crashed") kill(guest, report);
      unwatch(thread);
      thread.isBusy = false;
      thread.isStalled = false;
      rest(thread);
      schedule();
    }
  }

  function spawn(): Thread {
    const file = createRequire(import.meta.url).resolve("#dist/sandbox/worker.js");
    // QuickJS must reach its own stack limit before the thread's.
    const worker = new Worker(file, { env: {}, execArgv: [], resourceLimits: { stackSizeMb: 32 } });
    const thread: Thread = { worker, jobs: 0, isBusy: false, isStalled: false, timers: [] };
    worker.on("message", (report: Report) => threads.has(thread) && onReport(thread, report));
    worker.on("error", (error) => end(thread, { cause: "fault", detail: messageOf(error) }));
    threads.add(thread);
    return thread;
  }

  function isOccupied({ holds }: Thread): boolean {
    return holds !== undefined && living.has(holds);
  }

  function threadFor(guest: Guest): Thread | undefined {
    const all = [...threads];
    const idle = all.filter(({ isBusy }) => !isBusy);
    if (!guest.stored) return idle.find(({ holds }) => holds === guest);
    if (idle.length > 0) return idle.find((thread) => !isOccupied(thread)) ?? idle[0];
    const working = all.filter(({ isStalled }) => !isStalled).length;
    const wanted = Math.min(STEADY_THREADS, Math.ceil(waiting.size / BACKLOG_PER_THREAD));
    return working < wanted && all.length < MOST_THREADS ? spawn() : undefined;
  }

  function assign(thread: Thread, guest: Guest): void {
    const park = thread.holds !== guest && isOccupied(thread);
    const job: Job = { park, guest: guest.stored, envelopes: guest.inbox.splice(0) };
    Object.assign(thread, {
      parking: park ? thread.holds : undefined,
      jobs: thread.holds === guest ? thread.jobs + 1 : 1,
      holds: guest,
      isBusy: true,
    });
    guest.stored = undefined;
    waiting.delete(guest);
    unwatch(thread);
    thread.worker.ref();
    thread.worker.postMessage(
      job,
      job.guest && "image" in job.guest ? [job.guest.image.pages] : [],
    );
  }

  function dispatch(): void {
    for (const thread of threads) {
      const { holds, isBusy, jobs } = thread;
      if (holds && waiting.has(holds) && !isBusy && jobs < JOBS_A_TURN) assign(thread, holds);
    }
    for (const guest of waiting) {
      const thread = threadFor(guest);
      if (thread) assign(thread, guest);
      else if (guest.stored) return;
    }
  }

  return {
    open(start, listener) {
      const guest: Guest = { ...listener, inbox: [], stored: { start } };
      living.add(guest);
      return {
        send(envelope) {
          if (!living.has(guest)) return;
          guest.inbox.push(envelope);
          waiting.add(guest);
          schedule();
        },
        close: () => kill(guest, { cause: "closed" }),
      };
    },
    warmUp() {
      if (threads.size === 0) rest(spawn());
    },
    async close() {
      for (const guest of living) kill(guest, { cause: "closed" });
      await Promise.all([...threads].map((thread) => end(thread, { cause: "closed" })));
    },
  };
}
