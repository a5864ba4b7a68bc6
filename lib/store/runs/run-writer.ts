import type { EventDraft, RunEvent } from "@/lib/domain/event";
import type { Run, RunSetup } from "@/lib/domain/run";
import { memoized } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { addBlob, type Blobs, pack } from "../blobs/blobs";
import type { IndexedRun, RunHead, RunListFields } from "../calls/call-index";
import { mergeTallies } from "../calls/tallies";
import type { Database } from "../database/tables";
import { type Append, createCommit, LEASE_MS } from "./commit";
import type { PackBody } from "./event-preview";
import { createRunBuffer, type RunBuffer } from "./run-buffer";

/** The least time between commits that nobody is waiting for. After an idle period, one starts immediately. */
const BATCH_INTERVAL_MS = 25;
const PROMPT_PREVIEW_LENGTH = 300;
/** Totals are merged after this many runs. Insights merges the rest when it opens, so this limits its wait. */
const RUNS_PER_MERGE = 512;

export type NewRun = RunHead &
  Pick<Run, "parent" | "setup" | "options"> & {
    prompt: string;
    title?: string;
    experimentId?: string;
  };

export type StoredLog = {
  emit: (draft: EventDraft) => void;
  /** For a `step-request` whose body is never written out whole. */
  emitPacked: (draft: EventDraft, packBody: PackBody) => void;
  lastSeq: () => number;
  /** Resolves once all that was emitted is committed, and rejects if it cannot be. */
  flush: () => Promise<void>;
  /** Aborts, with an Error that says why, when no more events can be stored. */
  failed: AbortSignal;
};

export type RunWriter = {
  /** `now` gives each event its time. Left out, it is the time since this call. */
  open: (run: NewRun, now?: () => number) => StoredLog;
  /** Goes on after a run's stored events, with its clock stopped. The lease must be ours already. */
  reopen: (run: IndexedRun, past: RunEvent[]) => StoredLog;
  isOpen: (runId: string) => boolean;
  close: () => Promise<void>;
};

type OpenRun = {
  head: RunHead;
  buffer: RunBuffer;
  failure: AbortController;
  waiting: (() => void)[];
};

type PendingCommit = { run: OpenRun; append: Append; preview: RunEvent[] };

/** Commits the events of all of this process's runs together, and only then publishes them. */
export function createRunWriter(
  db: Database,
  owner: string,
  publish: (runId: string, events: RunEvent[]) => void,
): RunWriter {
  const commit = createCommit(db, owner);
  const open = new Map<string, OpenRun>();
  const dirty = new Set<OpenRun>();

  let unfolded = 0;
  let lastCommitAt = 0;
  let commits = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let immediate: NodeJS.Immediate | undefined;

  function fail(run: OpenRun, error: unknown): void {
    open.delete(run.head.id);
    run.failure.abort(new Error(`The run could not be stored: ${messageOf(error)}`));
  }

  function take(run: OpenRun): PendingCommit[] {
    if (open.get(run.head.id) !== run) return [];
    try {
      const { preview, ...append } = run.buffer.take();
      return [{ run, preview, append }];
    } catch (error) {
      fail(run, error);
      return [];
    }
  }

  async function write(batch: PendingCommit[]): Promise<void> {
    let accepted: Set<Append>;
    try {
      accepted = await commit(batch.map(({ append }) => append));
    } catch (error) {
      // One run's bad row must not end the others.
      for (const each of batch) {
        if (batch.length === 1) fail(each.run, error);
        else await write([each]);
      }
      return;
    }
    for (const { run, append, preview } of batch) {
      if (!accepted.has(append)) {
        fail(run, "it was deleted, or another process took it over.");
        continue;
      }
      unfolded += append.tallies.length;
      if (preview.at(-1)?.type === "run-end") open.delete(run.head.id);
      if (preview.length > 0) publish(run.head.id, preview);
    }
  }

  function commitDirty(): Promise<void> {
    clearTimeout(timer);
    clearImmediate(immediate);
    [timer, immediate] = [undefined, undefined];
    lastCommitAt = performance.now();
    commits = commits.then(async () => {
      const runs = [...dirty];
      dirty.clear();
      const waiting = runs.flatMap((run) => run.waiting.splice(0));
      const batch = runs.flatMap(take);
      if (batch.length > 0) await write(batch);
      for (const wake of waiting) wake();
      if (unfolded < RUNS_PER_MERGE) return;
      unfolded = 0;
      // The rows stay if this fails, and the next merge includes them.
      await mergeTallies(db).catch(() => {});
    });
    return commits;
  }

  function touch(run: OpenRun): void {
    dirty.add(run);
    timer ??= setTimeout(
      commitDirty,
      Math.max(0, lastCommitAt + BATCH_INTERVAL_MS - performance.now()),
    );
  }

  function logOf(head: RunHead, buffer: RunBuffer, now: () => number): StoredLog {
    const run: OpenRun = { head, buffer, failure: new AbortController(), waiting: [] };
    open.set(head.id, run);
    touch(run);

    function add(draft: EventDraft, packBody?: PackBody): void {
      if (open.get(head.id) !== run) return;
      try {
        buffer.add(draft, now(), packBody);
        touch(run);
      } catch (error) {
        fail(run, error);
      }
    }

    return {
      failed: run.failure.signal,
      lastSeq: buffer.lastSeq,
      emit: (draft) => add(draft),
      emitPacked: add,
      async flush() {
        dirty.add(run);
        immediate ??= setImmediate(commitDirty);
        await new Promise<void>((resolve) => run.waiting.push(resolve));
        run.failure.signal.throwIfAborted();
      },
    };
  }

  const packSetup = memoized((setup: RunSetup) => {
    const blobs: Blobs = new Map();
    return { hash: addBlob(blobs, stringifyJson(pack(setup, blobs))), blobs };
  });

  // A commit renews the lease, so idle runs get an empty one.
  const heartbeat = setInterval(() => open.forEach(touch), LEASE_MS / 5).unref();

  return {
    isOpen: (runId) => open.has(runId),

    open({ parent, setup, options, prompt, title, experimentId, ...head }, now = startStopwatch()) {
      const packed = packSetup(setup);
      const model = { provider: setup.model.provider, id: setup.model.id };
      const heading: RunListFields = {
        prompt: prompt.slice(0, PROMPT_PREVIEW_LENGTH),
        model,
        variant: setup.variant,
        title,
        origin: experimentId ? "experiment" : "workbench",
      };
      const newRun = {
        id: head.id,
        project_id: head.projectId,
        experiment_id: experimentId ?? null,
        parent_id: parent?.runId ?? null,
        parent_seq: parent?.seq ?? null,
        started_at: head.startedAt,
        setup: packed.hash,
        options: stringifyJson(options),
        heading: stringifyJson(heading),
      };
      const buffer = createRunBuffer({ ...head, heading }, { newRun, setup: packed });
      return logOf(head, buffer, now);
    },

    reopen: (head, past) =>
      logOf(head, createRunBuffer(head, { past }), () => past.at(-1)?.at ?? 0),

    close() {
      clearInterval(heartbeat);
      return commitDirty();
    },
  };
}
