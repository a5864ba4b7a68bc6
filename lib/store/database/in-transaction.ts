import type { Database } from "./tables";

/** Joins the transaction that `db` already is, as in a migration on PostgreSQL, or else starts one. */
export function inTransaction<Value>(
  db: Database,
  work: (tx: Database) => Promise<Value>,
): Promise<Value> {
  return db.isTransaction ? work(db) : db.transaction().execute(work);
}
