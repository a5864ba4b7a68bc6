import type { Database, Tables } from "./database/tables";

/** Stores API keys, which the server has already encrypted. */
export type KeyStore = {
  list: () => Promise<Tables["api_keys"][]>;
  set: (origin: string, sealed: string) => Promise<void>;
  remove: (origin: string) => Promise<void>;
};

export function createKeyStore(db: Database): KeyStore {
  return {
    list: () => db.selectFrom("api_keys").selectAll().orderBy("origin").execute(),
    async set(origin, sealed) {
      await db
        .insertInto("api_keys")
        .values({ origin, sealed })
        .onConflict((same) => same.column("origin").doUpdateSet({ sealed }))
        .execute();
    },
    async remove(origin) {
      await db.deleteFrom("api_keys").where("origin", "=", origin).execute();
    },
  };
}
