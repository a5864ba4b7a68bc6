import { CompiledQuery } from "kysely";
import { createBlobFilter, type NeededBlobs } from "../blobs/stored-blobs";
import { chunks } from "../database/chunks";
import type { Database, Tables } from "../database/tables";

export const LEASE_MS = 30_000;

type RunState = Pick<Tables["runs"], "status" | "duration_ms">;

/** What one run adds in one commit. */
export type Append = {
  runId: string;
  /** On a run's first commit. */
  newRun?: Omit<Tables["runs"], keyof RunState | "lease_owner" | "lease_until">;
  /** Set if the status has changed. A run with a duration has ended, and releases its lease. */
  state?: RunState;
  events: Tables["events"][];
  calls: Tables["calls"][];
  tallies: Tables["tallies"][];
  blobs: NeededBlobs;
};

/** Builds the statement for each number of rows once: building costs more than running it. */
function createInserter(): <Name extends "runs" | "events" | "calls" | "tallies" | "blobs">(
  tx: Database,
  table: Name,
  rows: Tables[Name][],
) => Promise<void> {
  const statements = new Map<string, string>();

  return async (tx, table, rows) => {
    const columns = Object.keys(rows[0] ?? {}).sort() as (keyof (typeof rows)[number])[];
    for (const some of chunks(rows, 32)) {
      const key = `${table} ${some.length}`;
      let sql = statements.get(key);
      if (!sql) {
        const blank = Object.fromEntries(columns.map((column) => [column, ""]));
        const insert = tx.insertInto(table).values(some.map(() => blank) as never);
        // Only a duplicate blob is ignored. A second event with the same `seq` must fail.
        const query = table === "blobs" ? insert.onConflict((same) => same.doNothing()) : insert;
        sql = query.compile().sql;
        statements.set(key, sql);
      }
      const values = some.flatMap((row) => columns.map((column) => row[column]));
      await tx.executeQuery(CompiledQuery.raw(sql, values));
    }
  };
}

/**
 * Commits for many runs in one transaction, and renews their leases. It returns the appends that it
 * accepted: a run whose lease `owner` no longer holds gets nothing.
 */
export function createCommit(
  db: Database,
  owner: string,
): (appends: Append[]) => Promise<Set<Append>> {
  const insert = createInserter();
  const unstored = createBlobFilter(db);

  async function renew(tx: Database, runIds: string[], until: number): Promise<Set<string>> {
    const held = new Set<string>();
    for (const some of chunks(runIds)) {
      const rows = await tx
        .updateTable("runs")
        .set({ lease_until: until })
        .where("id", "in", some)
        .where("lease_owner", "=", owner)
        .returning("id")
        .execute();
      for (const { id } of rows) held.add(id);
    }
    return held;
  }

  return async (appends) => {
    const { accepted, blobs } = await db.transaction().execute(async (tx) => {
      const until = Date.now() + LEASE_MS;
      const withLease = (state: RunState) =>
        state.duration_ms === null
          ? { ...state, lease_owner: owner, lease_until: until }
          : { ...state, lease_owner: null, lease_until: null };

      const begun = appends.filter(({ newRun }) => !newRun).map(({ runId }) => runId);
      const held = await renew(tx, begun, until);
      const accepted = appends.filter(({ newRun, runId }) => newRun || held.has(runId));

      const runs: Tables["runs"][] = [];
      for (const { runId, newRun, state } of accepted) {
        if (newRun) {
          runs.push({ ...newRun, ...withLease(state ?? { status: "running", duration_ms: null }) });
        } else if (state) {
          await tx.updateTable("runs").set(withLease(state)).where("id", "=", runId).execute();
        }
      }
      await insert(tx, "runs", runs);
      const blobs = await unstored(
        tx,
        accepted.map((append) => append.blobs),
      );
      // In one order, so that two processes that store the same blobs cannot deadlock.
      blobs.rows.sort((a, b) => (a.project_id + a.hash < b.project_id + b.hash ? -1 : 1));
      await insert(tx, "blobs", blobs.rows);
      for (const table of ["events", "calls", "tallies"] as const) {
        await insert(
          tx,
          table,
          accepted.flatMap<Tables[typeof table]>((append) => append[table]),
        );
      }
      return { accepted, blobs };
    });
    blobs.remember();
    return new Set(accepted);
  };
}
