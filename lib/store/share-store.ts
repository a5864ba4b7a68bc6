import { randomBytes } from "node:crypto";
import type { ShareLink } from "@/lib/domain/share";
import type { Database, Tables } from "./tables";

export type StoredShare = Omit<ShareLink, "url"> & { runId: string };

export type ShareStore = {
  create: (runId: string, includeSource: boolean) => Promise<StoredShare>;
  get: (token: string) => Promise<StoredShare | undefined>;
  /** The latest first. */
  list: (runId: string) => Promise<StoredShare[]>;
  remove: (token: string) => Promise<void>;
};

function shareOf(row: Tables["shares"]): StoredShare {
  return {
    token: row.token,
    runId: row.run_id,
    includeSource: row.include_source === 1,
    createdAt: row.created_at,
  };
}

export function createShareStore(db: Database): ShareStore {
  const shares = db.selectFrom("shares").selectAll();
  return {
    async create(runId, includeSource) {
      const row: Tables["shares"] = {
        token: randomBytes(18).toString("base64url"),
        run_id: runId,
        include_source: includeSource ? 1 : 0,
        created_at: Date.now(),
      };
      await db.insertInto("shares").values(row).execute();
      return shareOf(row);
    },
    get: async (token) => (await shares.where("token", "=", token).execute()).map(shareOf)[0],
    list: async (runId) =>
      (await shares.where("run_id", "=", runId).orderBy("created_at", "desc").execute()).map(
        shareOf,
      ),
    async remove(token) {
      await db.deleteFrom("shares").where("token", "=", token).execute();
    },
  };
}
