import { setImmediate } from "node:timers/promises";
import type { RunChoice } from "@/lib/domain/run";
import { groupBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { chunks } from "../database/chunks";
import type { Database } from "../database/tables";

/** The ids of those chosen runs that are in the project, the earliest first. */
export async function chosenRuns(
  db: Database,
  projectId: string,
  choice: RunChoice,
): Promise<string[]> {
  const runs = db.selectFrom("runs").select("id").where("project_id", "=", projectId);
  const queries =
    choice === "all"
      ? [runs.where("experiment_id", "is", null)]
      : chunks([...new Set(choice)]).map((some) => runs.where("id", "in", some));
  const ids: string[] = [];
  for (const query of queries) for (const { id } of await query.execute()) ids.push(id);
  return ids.sort();
}

/** These runs with every follow-up and fork that builds on them. Trials are refused. */
export async function withDependents(
  db: Database,
  projectId: string,
  runIds: string[],
): Promise<{ runIds: string[]; live: string[]; links: number }> {
  const pairs = await db
    .selectFrom("runs")
    .select(["id", "parent_id"])
    .where("project_id", "=", projectId)
    .where("experiment_id", "is", null)
    .where("parent_id", "is not", null)
    .execute();
  const children = groupBy(pairs, ({ parent_id }) => parent_id);
  // A set's iterator also visits what is added on the way.
  const all = new Set(runIds);
  for (const id of all) for (const child of children.get(id) ?? []) all.add(child.id);

  const live: string[] = [];
  let links = 0;
  for (const some of chunks([...all])) {
    const runs = db.selectFrom("runs").select(["id", "experiment_id"]).where("id", "in", some);
    const special = runs.where(({ eb, or }) =>
      or([eb("experiment_id", "is not", null), eb("duration_ms", "is", null)]),
    );
    for (const { id, experiment_id } of await special.execute()) {
      if (experiment_id)
        throw new InputError(
          "An experiment's results depend on this run. Delete the experiment instead.",
        );
      live.push(id);
    }
    links += (await db.selectFrom("shares").select("token").where("run_id", "in", some).execute())
      .length;
    await setImmediate();
  }
  return { runIds: [...all], live, links };
}
