import type { Database, Tables } from "./database/tables";
import { newToken } from "./ids";

export type StoredAddress = Tables["recorder_addresses"];

export type RecorderStore = {
  get: (token: string) => Promise<StoredAddress | undefined>;
  /** The oldest first. */
  list: (projectId: string) => Promise<StoredAddress[]>;
  create: (projectId: string, upstream: string) => Promise<StoredAddress>;
  remove: (token: string) => Promise<void>;
};

export function createRecorderStore(db: Database): RecorderStore {
  const all = db.selectFrom("recorder_addresses").selectAll();
  return {
    get: (token) => all.where("token", "=", token).executeTakeFirst(),
    list: (projectId) => all.where("project_id", "=", projectId).orderBy("created_at").execute(),
    async create(projectId, upstream) {
      const row = { token: newToken(), project_id: projectId, upstream, created_at: Date.now() };
      await db.insertInto("recorder_addresses").values(row).execute();
      return row;
    },
    async remove(token) {
      await db.deleteFrom("recorder_addresses").where("token", "=", token).execute();
    },
  };
}
