import { LRUCache } from "lru-cache";
import type { RunEvent } from "@/lib/domain/event";
import {
  RUN_FORMAT,
  type Run,
  type RunSetup,
  type RunSummary,
  type RunSummaryPage,
} from "@/lib/domain/run";
import type { PackedRequest, RequestParts } from "@/lib/domain/run-file";
import { yieldToRequests } from "@/lib/utils/event-loop";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { createBlobReader } from "../blobs/blobs";
import { createRequestReader } from "../blobs/packed-requests";
import type { IndexedRun, RunHead, RunListFields } from "../calls/call-index";
import type { Database } from "../database/tables";
import { LEASE_MS } from "./commit";
import { joinEvent, type LargeFields } from "./event-preview";

export type StoredRun = Omit<Run, "events"> & IndexedRun & { ended: boolean };
export type Lease = { runId: string; owner: string; until: number };

/** Both ends are included. */
type SeqRange = { from?: number; to?: number };

/** Its parts and lists grow with each run that is read. */
type RequestsReader = RequestParts & {
  read: (runId: string, range: SeqRange) => Promise<Record<string, PackedRequest>>;
};

export type RunStore = {
  get: (id: string) => Promise<StoredRun | undefined>;
  /** As `get`, without the cost of the setup. */
  peek: (id: string) => Promise<Pick<StoredRun, "projectId" | "ended"> | undefined>;
  /** The latest first. `before` is the id of the last run on the page before. */
  list: (projectId: string, page?: { before?: string; limit?: number }) => Promise<RunSummaryPage>;
  eventPreviews: (runId: string, range?: SeqRange) => Promise<RunEvent[]>;
  /** With whole results, and with request bodies unless the caller has no use for them. */
  events: (run: RunHead, options?: SeqRange & { requests?: boolean }) => Promise<RunEvent[]>;
  /** Reads the requests of one conversation. `standIn` is as for `createRequestReader`. */
  requests: (projectId: string, standIn: (field: string) => string | undefined) => RequestsReader;
  leases: () => Promise<Lease[]>;
  /** Moves a run's lease, unless `from` no longer holds it. */
  takeLease: (runId: string, from: string, to: string) => Promise<boolean>;
};

export function createRunStore(db: Database): RunStore {
  const setups = new LRUCache<string, RunSetup>({ max: 16 });

  async function setupOf(projectId: string, hash: string): Promise<RunSetup> {
    const blobs = createBlobReader(db, projectId);
    const setup =
      setups.get(hash) ?? (await blobs.unpack<RunSetup>(parseJsonOrThrow(await blobs.text(hash))));
    setups.set(hash, setup);
    return setup;
  }

  const runRow = (id: string) =>
    db.selectFrom("runs").selectAll().where("id", "=", id).executeTakeFirst();

  const eventRows = (runId: string, { from = 0, to = 2 ** 31 - 1 }: SeqRange = {}) =>
    db
      .selectFrom("events")
      .select(["seq", "body", "bulk"])
      .where("run_id", "=", runId)
      .where("seq", ">=", from)
      .where("seq", "<=", to)
      .orderBy("seq")
      .execute();

  async function eventPreviews(runId: string, range?: SeqRange): Promise<RunEvent[]> {
    return (await eventRows(runId, range)).map(({ body }) => parseJsonOrThrow(body));
  }

  return {
    eventPreviews,

    async peek(id) {
      const row = await runRow(id);
      return row && { projectId: row.project_id, ended: row.lease_owner === null };
    },

    async get(id) {
      const row = await runRow(id);
      if (!row) return undefined;
      return {
        version: RUN_FORMAT,
        id,
        projectId: row.project_id,
        parent: row.parent_id ? { runId: row.parent_id, seq: row.parent_seq ?? 0 } : undefined,
        startedAt: row.started_at,
        setup: await setupOf(row.project_id, row.setup),
        heading: parseJsonOrThrow(row.heading),
        options: parseJsonOrThrow(row.options),
        ended: row.lease_owner === null,
      };
    },

    async list(projectId, { before, limit = 50 } = {}) {
      const rows = await db
        .selectFrom("runs")
        .select(["id", "started_at", "heading", "status", "duration_ms"])
        .select(({ selectFrom, fn }) => {
          const calls = selectFrom("calls")
            .select(fn.countAll().as("count"))
            .whereRef("run_id", "=", "runs.id");
          return [calls.as("calls"), calls.where("outcome", "!=", "ok").as("failed")];
        })
        .where("project_id", "=", projectId)
        .where("experiment_id", "is", null)
        .$if(before !== undefined, (query) => query.where("id", "<", before ?? ""))
        .orderBy("id", "desc")
        .limit(limit + 1)
        .execute();
      const runs = rows.slice(0, limit).map(
        (row): RunSummary => ({
          id: row.id,
          projectId,
          startedAt: row.started_at,
          ...parseJsonOrThrow<RunListFields>(row.heading),
          status: row.status,
          calls: Number(row.calls),
          failedCalls: Number(row.failed),
          // Only a transcript without times has a duration of 0.
          durationMs: row.duration_ms || undefined,
        }),
      );
      return { runs, more: rows.length > limit };
    },

    async events(run, { requests = true, ...range } = {}) {
      const blobs = createBlobReader(db, run.projectId);
      const events: RunEvent[] = [];
      for (const { body, bulk } of await eventRows(run.id, range)) {
        const preview: RunEvent = parseJsonOrThrow(body);
        const wanted = bulk && (requests || preview.type !== "step-request");
        events.push(wanted ? await joinEvent(preview, parseJsonOrThrow(bulk), blobs) : preview);
      }
      return events;
    },

    requests(projectId, standIn) {
      const { add, ...parts } = createRequestReader(createBlobReader(db, projectId), standIn);
      async function read(runId: string, range: SeqRange): Promise<Record<string, PackedRequest>> {
        const requests: Record<string, PackedRequest> = {};
        for (const { seq, bulk } of await eventRows(runId, range)) {
          const body = bulk && parseJsonOrThrow<LargeFields>(bulk).body;
          if (body) requests[seq] = await add(body);
          await yieldToRequests();
        }
        return requests;
      }
      return { ...parts, read };
    },

    leases: () =>
      db
        .selectFrom("runs")
        .select(["id as runId", "lease_owner as owner", "lease_until as until"])
        .where("lease_owner", "is not", null)
        .$castTo<Lease>()
        .execute(),

    async takeLease(runId, from, to) {
      const taken = await db
        .updateTable("runs")
        .set({ lease_owner: to, lease_until: Date.now() + LEASE_MS })
        .where("id", "=", runId)
        .where("lease_owner", "=", from)
        .returning("id")
        .execute();
      return taken.length > 0;
    },
  };
}
