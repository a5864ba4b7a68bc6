import type { Grade } from "@/lib/domain/experiment-results";
import { withMocksNoted } from "@/lib/domain/passing";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { rebuildIndex } from "../calls/rebuild-index";
import { RUNS_AT_A_TIME, readEventsByRun } from "../runs/delete-runs";
import { chunks } from "./chunks";
import type { Database } from "./tables";

/**
 * A migration. Version 0.1.0 graded trials without regard to mocks, and its sums for Insights missed
 * some mocks and the tools' names. Both are made again from the events. It can be repeated.
 */
export async function recountMocks(db: Database): Promise<void> {
  await db.schema
    .createIndex("trials_by_run")
    .ifNotExists()
    .on("trials")
    .column("run_id")
    .execute();
  for (const { id } of await db.selectFrom("projects").select("id").execute()) {
    await rebuildIndex(db, id);
  }
  const trials = await db
    .selectFrom("trials")
    .select(["run_id", "grade"])
    .where("run_id", "in", db.selectFrom("calls").select("run_id").where("mock", "=", 1))
    .$castTo<{ run_id: string; grade: string }>()
    .execute();
  for (const some of chunks(trials, RUNS_AT_A_TIME)) {
    const events = await readEventsByRun(
      db,
      some.map(({ run_id }) => run_id),
    );
    for (const { run_id, grade } of some) {
      const noted = withMocksNoted(parseJsonOrThrow<Grade>(grade), events.get(run_id) ?? []);
      await db
        .updateTable("trials")
        .set({ grade: stringifyJson(noted) })
        .where("run_id", "=", run_id)
        .execute();
    }
  }
}
