import type { RunEvent } from "@/lib/domain/event";
import type { CauseInRun, Fix, InsightsScope, RunWithCause } from "@/lib/domain/insights";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import type { Database, Tables } from "../database/tables";
import { RUNS_AT_A_TIME, readEventsByRun } from "../runs/delete-runs";
import { createIndexer, indexedRun, labelColumns, type RunListFields } from "./call-index";
import { hasLabels, includesTrials } from "./tallies";

/** Each run that has been examined has a row with this cause, so that it is examined only once. */
const EXAMINED = "";

/** Gives the causes in each turn of a conversation. */
type FindCauses = (turns: { id: string; events: RunEvent[] }[]) => Promise<Iterable<CauseInRun[]>>;

/** The ids of the ended runs that may be in this scope and have not been examined, the latest first. */
export async function unexaminedRuns(
  db: Database,
  projectId: string,
  scope: InsightsScope,
): Promise<string[]> {
  const rows = await db
    .selectFrom("runs")
    .select("id")
    .where("project_id", "=", projectId)
    .where("lease_owner", "is", null)
    .where("started_at", ">=", scope.from ?? -Number.MAX_VALUE)
    .where("started_at", "<", scope.to ?? Number.MAX_VALUE)
    .$if(!includesTrials(scope), (runs) => runs.where("experiment_id", "is", null))
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("causes").select("run_id").whereRef("run_id", "=", "runs.id"))),
    )
    .orderBy("id", "desc")
    .execute();
  return rows.map(({ id }) => id);
}

function withEarlierTurns(db: Database, runIds: string[]): Promise<Tables["runs"][]> {
  return db
    .withRecursive("turns(id)", (query) =>
      query
        .selectFrom("runs")
        .select("id")
        .where("id", "in", runIds)
        .union(
          query
            .selectFrom("runs")
            .innerJoin("turns", "turns.id", "runs.id")
            .select("parent_id as id")
            .$castTo<{ id: string }>(),
        ),
    )
    .selectFrom("turns")
    .innerJoin("runs", "runs.id", "turns.id")
    .selectAll("runs")
    .execute();
}

function rowsOf(row: Tables["runs"], events: RunEvent[], causes: CauseInRun[]): Tables["causes"][] {
  const run = indexedRun(row);
  const labels = createIndexer(run)(events).ended ?? { ...run.heading, model: "" };
  const shared = {
    run_id: run.id,
    project_id: run.projectId,
    started_at: run.startedAt,
    ...labelColumns(labels),
  };
  return [
    { ...shared, cause: EXAMINED, weight: 0, body: "{}" },
    ...causes.map((cause) => ({
      ...shared,
      cause: cause.id,
      weight: cause.weight,
      body: stringifyJson(cause),
    })),
  ];
}

/**
 * Stores the causes of some of the `waiting` runs, and of the waiting runs that are their earlier
 * turns. It takes those out of the set.
 */
export async function examineSomeRuns(
  db: Database,
  waiting: Set<string>,
  findCauses: FindCauses,
): Promise<void> {
  const chosen: string[] = [];
  for (const id of waiting) if (chosen.push(id) === RUNS_AT_A_TIME) break;
  const runs = new Map((await withEarlierTurns(db, chosen)).map((run) => [run.id, run]));
  const events = new Map<string, RunEvent[]>();
  for (const ids of chunks([...runs.keys()], RUNS_AT_A_TIME))
    for (const [id, own] of await readEventsByRun(db, ids)) events.set(id, own);

  const rows: Tables["causes"][] = [];
  for (const id of chosen) {
    if (!waiting.has(id)) continue;
    const turns: { run: Tables["runs"]; seen: RunEvent[] }[] = [];
    for (let run = runs.get(id); run; run = runs.get(run.parent_id ?? "")) {
      // A fork continues from the middle of its parent.
      const lastSeq = turns.at(-1)?.run.parent_seq ?? Infinity;
      turns.push({ run, seen: (events.get(run.id) ?? []).slice(0, lastSeq + 1) });
    }
    turns.reverse();
    const causes = [
      ...(await findCauses(turns.map(({ run, seen }) => ({ id: run.id, events: seen })))),
    ];
    for (const [index, { run, seen }] of turns.entries()) {
      const isWhole = seen.length === (events.get(run.id)?.length ?? 0);
      if (isWhole && waiting.delete(run.id)) rows.push(...rowsOf(run, seen, causes[index] ?? []));
    }
    waiting.delete(id);
  }
  // In one transaction, since a run with only some of its rows would count as examined.
  await db.transaction().execute(async (tx) => {
    for (const some of chunks(rows)) {
      await tx
        .insertInto("causes")
        .values(some)
        .onConflict((same) => same.doNothing())
        .execute();
    }
  });
}

/** The join leaves out a run that was deleted while it was being examined. */
function causesIn(db: Database, projectId: string, scope: InsightsScope) {
  return db
    .selectFrom("causes")
    .innerJoin("runs", "runs.id", "causes.run_id")
    .where("causes.project_id", "=", projectId)
    .where("causes.started_at", ">=", scope.from ?? -Number.MAX_VALUE)
    .where("causes.started_at", "<", scope.to ?? Number.MAX_VALUE)
    .where(hasLabels(scope));
}

/** The causes that affect the most runs, each in the words of its latest run. */
export async function readFixes(
  db: Database,
  projectId: string,
  scope: InsightsScope,
  limit: number,
): Promise<Fix[]> {
  const groups = causesIn(db, projectId, scope)
    .where("cause", ">", EXAMINED)
    .groupBy("cause")
    .select(({ fn }) => [
      "cause",
      fn.countAll().as("runs"),
      fn.sum("weight").as("total"),
      fn.max("run_id").as("latest"),
    ]);
  const rows = await db
    .selectFrom(groups.as("found"))
    .innerJoin("causes", (join) =>
      join.onRef("causes.run_id", "=", "found.latest").onRef("causes.cause", "=", "found.cause"),
    )
    .select(["runs", "latest", "body"])
    .orderBy("total", "desc")
    .orderBy("found.cause")
    .limit(limit)
    .execute();
  return rows.map(({ runs, latest, body }) => ({
    ...parseJsonOrThrow<CauseInRun>(body),
    runs: Number(runs),
    runId: latest,
  }));
}

/** The runs that `readFixes` counts for a cause, the latest first. */
export async function readRunsWithCause(
  db: Database,
  projectId: string,
  scope: InsightsScope,
  { cause, before, limit }: { cause: string; before?: string; limit: number },
): Promise<RunWithCause[]> {
  const rows = await causesIn(db, projectId, scope)
    .where("cause", "=", cause)
    .$if(before !== undefined, (query) => query.where("run_id", "<", before ?? ""))
    .select(["run_id", "causes.started_at", "heading", "body"])
    .orderBy("run_id", "desc")
    .limit(limit)
    .execute();
  return rows.map(({ run_id: id, started_at: startedAt, heading, body }) => {
    const { row, message } = parseJsonOrThrow<CauseInRun>(body);
    return { id, startedAt, prompt: parseJsonOrThrow<RunListFields>(heading).prompt, row, message };
  });
}
