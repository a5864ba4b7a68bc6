import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { RunEnd } from "@/lib/agent/turn";
import type { RunEvent } from "@/lib/domain/event";
import type { Run } from "@/lib/domain/run";
import type { Lease, RunStore } from "@/lib/store/runs/run-store";
import type { RunWriter } from "@/lib/store/runs/run-writer";
import { closingEvents } from "@/lib/trace/history";

const SWEEP_MS = 5_000;
const PROCESS_DIED: RunEnd = {
  status: "interrupted",
  reason: "The server stopped during this run.",
};

export type Recovery = {
  /** Ends every run that nobody is writing any more. */
  sweep: () => Promise<void>;
  /** Ends a run of this process whose events could not be stored: now, or as soon as the database accepts writes again. */
  endFailed: (runId: string, ending: RunEnd) => Promise<void>;
  close: () => Promise<void>;
};

/** Identifies this process in leases. If it dies, other processes on this machine notice before the leases expire. */
export function newLeaseOwner(): string {
  return `${hostname()} ${process.pid} ${randomUUID()}`;
}

export function hasDied(owner: string): boolean {
  const [host, pid] = owner.split(" ");
  if (host !== hostname()) return false;
  try {
    // Signal 0 is not delivered: it only asks whether the process exists.
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** The events that would end a run now: none if it has ended. */
function endingEvents(past: RunEvent[], { status, reason }: RunEnd): RunEvent[] {
  const at = past.at(-1)?.at ?? 0;
  return closingEvents(past, status).map((draft, index) => ({
    ...(draft.type === "run-end" ? { ...draft, reason } : draft),
    seq: past.length + index,
    at,
  }));
}

/** A copy of an earlier turn that stops where a fork starts needs its own end event. */
export function copyOfEarlierTurn<Copy extends Run>(run: Copy): Copy {
  const reason = "The copy ends here, where a fork starts.";
  const ending = endingEvents(run.events, { status: "interrupted", reason });
  return { ...run, events: [...run.events, ...ending] };
}

/** A copy never continues, so a run that is still running gets an end event that says so, at the time `at`. */
export function copyOfLastTurn<Copy extends Run>(run: Copy, at = 0): Copy {
  const copiedWhileRunning = { lastSeq: run.events.length - 1 };
  const reason = "This copy shows what had happened by then.";
  const ending = endingEvents(run.events, { status: "interrupted", reason }).map((event) =>
    event.type === "run-end" ? { ...event, at: Math.max(at, event.at), copiedWhileRunning } : event,
  );
  return { ...run, events: [...run.events, ...ending] };
}

export function createRecovery(input: {
  store: RunStore;
  writer: RunWriter;
  owner: string;
  /** Sends events to a run's viewers when the database could not store them. */
  publish: (runId: string, events: RunEvent[]) => void;
}): Recovery {
  const { store, writer, owner, publish } = input;
  const failed = new Map<string, RunEnd>();
  let sweeps = Promise.resolve();

  function isAbandoned({ runId, owner: holder, until }: Lease): boolean {
    // After the machine has slept, our own leases have expired although our runs are still running.
    if (writer.isOpen(runId)) return false;
    return until < Date.now() || (holder === owner ? failed.has(runId) : hasDied(holder));
  }

  async function end(lease: Lease): Promise<void> {
    const run = await store.get(lease.runId);
    if (!run || !(await store.takeLease(run.id, lease.owner, owner))) return;
    const past = await store.eventPreviews(run.id);
    const log = writer.reopen(run, past);
    for (const draft of endingEvents(past, failed.get(run.id) ?? PROCESS_DIED)) log.emit(draft);
    await log.flush();
  }

  async function publishFailure(runId: string, ending: RunEnd): Promise<void> {
    publish(runId, endingEvents(await store.eventPreviews(runId), ending));
  }

  function sweep(): Promise<void> {
    sweeps = sweeps
      .then(async () => {
        const known = [...failed.keys()];
        await Promise.all((await store.leases()).filter(isAbandoned).map(end));
        for (const runId of known) failed.delete(runId);
      })
      .catch(async (error: unknown) => {
        console.error("Runs that have stopped could not be closed:", error);
        await Promise.allSettled(
          [...failed].map(([runId, ending]) => publishFailure(runId, ending)),
        );
      });
    return sweeps;
  }

  const timer = setInterval(sweep, SWEEP_MS).unref();

  return {
    sweep,
    endFailed(runId, ending) {
      failed.set(runId, ending);
      return sweep();
    },
    close() {
      clearInterval(timer);
      return sweeps;
    },
  };
}
