import { CompiledQuery, PostgresAdapter } from "kysely";
import { LRUCache } from "lru-cache";
import type { Database, Tables } from "../database/tables";
import type { Blobs } from "./blobs";

/** The blobs that one commit of a run needs. If a setup's own blob is there, so are all its parts. */
export type NeededBlobs = { projectId: string; own: Blobs; setup?: { hash: string; blobs: Blobs } };

/** The rows to write, and what to call once they are committed. */
type Unstored = { rows: Tables["blobs"][]; remember: () => void };

/**
 * Leaves out of a commit the blobs that this process has already written. Any process may delete unused blobs,
 * so what it remembers holds only until the project's count of sweeps changes.
 */
export function createBlobFilter(
  db: Database,
): (tx: Database, needed: NeededBlobs[]) => Promise<Unstored> {
  const stored = new LRUCache<string, true>({ max: 50_000 });
  const { sql } = db
    .selectFrom("projects")
    .select("sweeps")
    .where("id", "=", "")
    // This lock blocks a sweep until the commit. SQLite has one writer at a time anyway.
    .$if(db.getExecutor().adapter instanceof PostgresAdapter, (query) => query.forShare())
    .compile();

  return async (tx, needed) => {
    const prefixes = new Map<string, string>();
    const fresh = new Map<string, Tables["blobs"]>();
    for (const { projectId, own, setup } of needed) {
      if (own.size === 0 && !setup) continue;
      let prefix = prefixes.get(projectId);
      if (prefix === undefined) {
        const found = await tx.executeQuery<{ sweeps: number }>(
          CompiledQuery.raw(sql, [projectId]),
        );
        prefix = `${projectId} ${found.rows[0]?.sweeps} `;
        prefixes.set(projectId, prefix);
      }
      const groups = setup && !stored.get(prefix + setup.hash) ? [setup.blobs, own] : [own];
      for (const blobs of groups) {
        for (const [hash, body] of blobs) {
          const key = prefix + hash;
          if (!stored.get(key)) fresh.set(key, { project_id: projectId, hash, body });
        }
      }
    }
    return {
      rows: [...fresh.values()],
      remember() {
        for (const key of fresh.keys()) stored.set(key, true);
      },
    };
  };
}
