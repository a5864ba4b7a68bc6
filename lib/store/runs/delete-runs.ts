import { setImmediate } from "node:timers/promises";
import type { RunEvent } from "@/lib/domain/event";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { createIndexer, indexedRun } from "../calls/call-index";
import { mergeTallies, tallyRows } from "../calls/tallies";
import { chunks } from "../database/chunks";
import type { Database } from "../database/tables";
import { deleteSpansOfRuns } from "../span-store";

/** Kept small, so that other work never waits long for the database. */
export const RUNS_AT_A_TIME = 50;

/** The events of some runs, each run's in order. */
function eventsByRun(
  rows: { run_id: string; seq: number; body: string }[],
): Map<string, RunEvent[]> {
  const runs = new Map<string, RunEvent[]>();
  for (const { run_id, seq, body } of rows) {
    const events = runs.get(run_id) ?? [];
    events[seq] = parseJsonOrThrow(body);
    runs.set(run_id, events);
  }
  return runs;
}

export async function readEventsByRun(
  db: Database,
  runIds: string[],
): Promise<Map<string, RunEvent[]>> {
  const rows = db.selectFrom("events").select(["run_id", "seq", "body"]);
  return eventsByRun(await rows.where("run_id", "in", runIds).execute());
}

/**
 * Deletes runs with their events, links and part in Insights; `sweepBlobs` frees the rest.
 * Runs that `willBeRewritten` under the same ids keep their links and received spans.
 * The latest are deleted first, so that an interruption leaves no follow-up without its earlier turn.
 */
export async function deleteRuns(
  db: Database,
  runIds: string[],
  { willBeRewritten = false } = {},
): Promise<void> {
  for (const some of chunks(runIds.toSorted().reverse(), RUNS_AT_A_TIME)) {
    await db.transaction().execute(async (tx) => {
      const runs = await tx.deleteFrom("runs").where("id", "in", some).returningAll().execute();
      const events = eventsByRun(
        await tx
          .deleteFrom("events")
          .where("run_id", "in", some)
          .returning(["run_id", "seq", "body"])
          .execute(),
      );
      await tx.deleteFrom("calls").where("run_id", "in", some).execute();
      await tx.deleteFrom("causes").where("run_id", "in", some).execute();
      if (!willBeRewritten) {
        await tx.deleteFrom("shares").where("run_id", "in", some).execute();
        await deleteSpansOfRuns(tx, some);
      }
      const rows = runs
        .map(indexedRun)
        .flatMap((run) => tallyRows(run, createIndexer(run)(events.get(run.id) ?? []), -1));
      if (rows.length > 0) await tx.insertInto("tallies").values(rows).execute();
    });
    await mergeTallies(db);
    await setImmediate();
  }
}
