import { setImmediate } from "node:timers/promises";
import { stringifyJson } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import type { Database } from "../database/tables";
import { RUNS_AT_A_TIME, readEventsByRun } from "../runs/delete-runs";
import { createIndexer, type IndexedRun, indexedRun } from "./call-index";
import { tallyRows } from "./tallies";

async function runsWithNoTrial(db: Database, projectId: string): Promise<IndexedRun[]> {
  const rows = await db
    .selectFrom("runs")
    .selectAll()
    .where("project_id", "=", projectId)
    .where("experiment_id", "is not", null)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("trials").select("position").whereRef("run_id", "=", "runs.id"))),
    )
    .where("duration_ms", "is not", null)
    .where((run) => {
      const underWay = run
        .selectFrom("trials")
        .select("position")
        .whereRef("trials.experiment_id", "=", "runs.experiment_id")
        .where("trials.lease_owner", "is not", null);
      // While trials are running, a run may have ended and its grade not be stored yet.
      return run.or([
        run("status", "in", ["cancelled", "interrupted"]),
        run.not(run.exists(underWay)),
      ]);
    })
    .execute();
  const earlier = await earlierTurnsOfTrials(db, projectId, rows);
  return rows
    .map(indexedRun)
    .filter(({ id, heading }) => heading.origin === "experiment" && !earlier.has(id));
}

/** A trial names only the run of its last turn. Gives the ids of those of `runs` that lead to one. */
async function earlierTurnsOfTrials(
  db: Database,
  projectId: string,
  runs: { id: string; parent_id: string | null }[],
): Promise<Set<string | null | undefined>> {
  if (runs.length === 0) return new Set();
  const lastTurns = await db
    .selectFrom("runs")
    .innerJoin("trials", "trials.run_id", "runs.id")
    .select("runs.parent_id")
    .where("runs.project_id", "=", projectId)
    .where("runs.parent_id", "is not", null)
    .execute();
  const parents = new Map(runs.map(({ id, parent_id }) => [id, parent_id]));
  const earlier = new Set<string | null | undefined>(lastTurns.map(({ parent_id }) => parent_id));
  for (const id of earlier) if (id) earlier.add(parents.get(id));
  return earlier;
}

/**
 * A trial that was stopped, lost in a crash or run again after an outage leaves a run that its
 * experiment does not count. This moves such runs to the origin `discarded`, so that Insights
 * has one run for each trial. Nothing is deleted, since they may have spent money or written.
 */
export async function setAsideDiscardedRuns(db: Database, projectId: string): Promise<void> {
  for (const some of chunks(await runsWithNoTrial(db, projectId), RUNS_AT_A_TIME)) {
    await db.transaction().execute(async (tx) => {
      const events = await readEventsByRun(
        tx,
        some.map(({ id }) => id),
      );
      for (const run of some) {
        const moved: IndexedRun = { ...run, heading: { ...run.heading, origin: "discarded" } };
        const updated = await tx
          .updateTable("runs")
          .set({ heading: stringifyJson(moved.heading) })
          .where("id", "=", run.id)
          .where("heading", "=", stringifyJson(run.heading))
          .returning("id")
          .executeTakeFirst();
        // Another request has moved or deleted it meanwhile.
        if (!updated) continue;
        for (const table of ["calls", "causes"] as const) {
          await tx
            .updateTable(table)
            .set({ origin: "discarded" })
            .where("run_id", "=", run.id)
            .execute();
        }
        const own = events.get(run.id) ?? [];
        const rows = [
          ...tallyRows(run, createIndexer(run)(own), -1),
          ...tallyRows(moved, createIndexer(moved)(own)),
        ];
        if (rows.length > 0) await tx.insertInto("tallies").values(rows).execute();
      }
    });
    await setImmediate();
  }
}
