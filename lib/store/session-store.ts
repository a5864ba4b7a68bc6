import type { Database } from "./database/tables";

/** Sessions that were signed out. Each is kept until its cookie would have expired anyway. */
export type EndedSessions = {
  has: (signature: string) => Promise<boolean>;
  add: (signature: string, expiresAt: number) => Promise<void>;
};

export function createEndedSessions(db: Database): EndedSessions {
  return {
    async has(signature) {
      const ended = db.selectFrom("ended_sessions").select("signature");
      return (await ended.where("signature", "=", signature).execute()).length > 0;
    },
    async add(signature, expiresAt) {
      await db.deleteFrom("ended_sessions").where("expires_at", "<", Date.now()).execute();
      await db
        .insertInto("ended_sessions")
        .values({ signature, expires_at: expiresAt })
        .onConflict((same) => same.doNothing())
        .execute();
    },
  };
}
