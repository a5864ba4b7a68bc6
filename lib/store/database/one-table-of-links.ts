import { sql } from "kysely";
import { inTransaction } from "./in-transaction";
import type { Database } from "./tables";

const EXPERIMENT_CONTENTS = '{"includeSource":false,"includeSystem":true,"includeResults":true}';

/**
 * A migration. In version 0.1.0 `shares` held only the links to runs, and an experiment's link was a
 * column of the experiment. That column stays, empty, since SQLite cannot drop a unique one.
 */
export async function oneTableOfLinks(db: Database): Promise<void> {
  // On SQLite, a process may have died between this step's commit and the note that it was done.
  const tables = db.isTransaction ? [] : await db.introspection.getTables();
  const columns = tables.find(({ name }) => name === "shares")?.columns ?? [];
  if (columns.some(({ name }) => name === "published")) return;

  return inTransaction(db, async (tx) => {
    // The table is made again, since SQLite cannot make `run_id` optional in place.
    await tx.schema
      .createTable("links")
      .addColumn("token", "text", (column) => column.notNull().primaryKey())
      .addColumn("run_id", "text")
      .addColumn("experiment_id", "text")
      .addColumn("published", "text")
      .addColumn("contents", "text", (column) => column.notNull())
      .addColumn("sealed_secrets", "text")
      .addColumn("created_at", "double precision", (column) => column.notNull())
      .addColumn("expires_at", "double precision")
      .execute();
    await sql`insert into links (token, run_id, contents, created_at, expires_at)
      select token, run_id, contents, created_at, expires_at from shares`.execute(tx);
    await sql`insert into links (token, experiment_id, contents, created_at)
      select share_token, id, ${sql.lit(EXPERIMENT_CONTENTS)}, created_at from experiments
      where share_token is not null`.execute(tx);
    await sql`update experiments set share_token = null`.execute(tx);
    await tx.schema.dropTable("shares").execute();
    await tx.schema.alterTable("links").renameTo("shares").execute();
    await tx.schema.createIndex("shares_by_run").on("shares").column("run_id").execute();
  });
}
