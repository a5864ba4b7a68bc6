import { chunks } from "../database/chunks";
import { inTransaction } from "../database/in-transaction";
import type { Database } from "../database/tables";
import { RUNS_AT_A_TIME, readEventsByRun } from "../runs/delete-runs";
import { createIndexer, indexedRun } from "./call-index";
import { mergeTallies, tallyRows } from "./tallies";

/** Rebuilds a project's `calls` and `tallies` rows from its events, in one transaction. */
export async function rebuildIndex(db: Database, projectId: string): Promise<void> {
  await inTransaction(db, async (tx) => {
    for (const table of ["calls", "tallies"] as const) {
      await tx.deleteFrom(table).where("project_id", "=", projectId).execute();
    }
    const all = await tx
      .selectFrom("runs")
      .selectAll()
      .where("project_id", "=", projectId)
      .execute();
    for (const runs of chunks(all.map(indexedRun), RUNS_AT_A_TIME)) {
      const ids = runs.map(({ id }) => id);
      const events = await readEventsByRun(tx, ids);
      for (const run of runs) {
        const indexed = createIndexer(run)(events.get(run.id) ?? []);
        for (const some of chunks(indexed.calls))
          await tx.insertInto("calls").values(some).execute();
        for (const row of tallyRows(run, indexed))
          await tx.insertInto("tallies").values(row).execute();
      }
    }
  });
  await mergeTallies(db);
}
