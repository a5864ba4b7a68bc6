import { setImmediate } from "node:timers/promises";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import type { Database } from "../database/tables";
import { firstIdAt } from "../ids";
import { RUNS_AT_A_TIME } from "../runs/delete-runs";
import type { LargeFields } from "../runs/event-preview";
import { createBlobReader, type Packed } from "./blobs";

const ROWS_PER_PAGE = 2_000;
/** A margin for the time between making a run's id and its first commit, including clock drift. */
const CLOCK_MARGIN_MS = 60_000;

/** Deletes the blobs of a project that no run needs, a little at a time, while runs go on. */
export async function sweepBlobs(
  db: Database,
  projectId: string,
  signal?: AbortSignal,
): Promise<void> {
  const recent = firstIdAt(Date.now() - CLOCK_MARGIN_MS);
  const needed = new Set<string>();
  /** Blobs that refer to other blobs, after those have been marked as in use. */
  const opened = new Set<string>();
  /** Runs that were live when last marked, and recent ones that had ended. */
  const live = new Set<string>();
  const settled = new Set<string>();

  // Reads the runs of every project, because only the primary key has them in order.
  const runsOf = (from: Database) =>
    from.selectFrom("runs").select(["id", "project_id", "setup", "duration_ms"]);
  type RunRow = Awaited<ReturnType<ReturnType<typeof runsOf>["execute"]>>[number];

  async function mark(from: Database, rows: RunRow[]): Promise<void> {
    const runs = rows.filter((run) => run.project_id === projectId);
    if (runs.length === 0) return;
    const reader = createBlobReader(from, projectId);
    function open(hashes: string[]): Promise<string[]> {
      const unopened = [...new Set(hashes)].filter((hash) => !opened.has(hash));
      for (const hash of unopened) opened.add(hash);
      return reader.texts(unopened);
    }
    const ids = runs.map(({ id }) => id);
    const events = from.selectFrom("events").select("bulk").where("run_id", "in", ids);
    const bulks = await events.where("bulk", "is not", null).execute();
    const pieces: Packed = [
      ...(await open(runs.map(({ setup }) => setup))).flatMap((text) =>
        parseJsonOrThrow<Packed>(text),
      ),
      ...bulks.flatMap(({ bulk }) =>
        Object.values(parseJsonOrThrow(bulk ?? "{}") as LargeFields).flat(),
      ),
    ];
    const groups: string[][] = [];
    for (const piece of pieces) {
      if (typeof piece === "string") continue;
      if ("blob" in piece) needed.add(piece.blob);
      else groups.push(piece.items);
    }
    for (const group of await open(groups.flat())) {
      for (const hash of group.split(",")) needed.add(hash);
    }
    for (const { id, duration_ms } of runs) {
      if (duration_ms === null) live.add(id);
      else live.delete(id);
      if (duration_ms !== null && id >= recent) settled.add(id);
    }
  }

  async function* pages<Row>(read: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row[]> {
    for (let rows = await read(); rows.length > 0; rows = await read(rows.at(-1))) {
      yield rows;
      await setImmediate(undefined, { signal });
    }
  }

  const isUnused = (hash: string): boolean => !needed.has(hash) && !opened.has(hash);

  /** Increasing the sweep count blocks commits, and makes writers store the blobs that they need again. */
  async function remove(tx: Database, hashes: string[]): Promise<void> {
    await tx
      .updateTable("projects")
      .set((project) => ({ sweeps: project("sweeps", "+", 1) }))
      .where("id", "=", projectId)
      .execute();
    const changed = (await runsOf(tx).where("id", ">=", recent).execute()).filter(
      ({ id }) => !settled.has(id) && !live.has(id),
    );
    for (const some of chunks([...live])) {
      changed.push(...(await runsOf(tx).where("id", "in", some).execute()));
    }
    for (const some of chunks(changed, RUNS_AT_A_TIME)) await mark(tx, some);
    const blobs = tx.deleteFrom("blobs").where("project_id", "=", projectId);
    for (const some of chunks(hashes.filter(isUnused)))
      await blobs.where("hash", "in", some).execute();
  }

  const runPage = runsOf(db).orderBy("id").limit(RUNS_AT_A_TIME);
  for await (const runs of pages<RunRow>((last) =>
    runPage.where("id", ">", last?.id ?? "").execute(),
  )) {
    await mark(db, runs);
  }

  const blobPage = db
    .selectFrom("blobs")
    .select("hash")
    .where("project_id", "=", projectId)
    .orderBy("hash")
    .limit(ROWS_PER_PAGE);
  const unused: string[] = [];
  for await (const blobs of pages<{ hash: string }>((last) =>
    blobPage.where("hash", ">", last?.hash ?? "").execute(),
  )) {
    unused.push(...blobs.map(({ hash }) => hash).filter(isUnused));
  }
  for (const some of chunks(unused, ROWS_PER_PAGE)) {
    await db.transaction().execute((tx) => remove(tx, some));
    await setImmediate(undefined, { signal });
  }
}
