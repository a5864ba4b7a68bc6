import { type Kysely, sql } from "kysely";

/** The cache of model answers, and the order in which an experiment's trials run. */
export async function createAnswers(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const tables = await db.introspection.getTables();
  // PostgreSQL undoes a migration that dies half way, and SQLite does not.
  const hasColumn = tables.some(
    ({ schema, columns }) => !schema && columns.some(({ name }) => name === "run_order"),
  );
  if (!hasColumn) await schema.alterTable("trials").addColumn("run_order", "integer").execute();
  const steps = [
    schema
      .createTable("answers")
      .addColumn("project_id", "text", (column) => column.notNull())
      .addColumn("request_hash", "text", (column) => column.notNull())
      .addColumn("body_hash", "text", (column) => column.notNull())
      .addColumn("answered_at", "double precision", (column) => column.notNull())
      .addColumn("reply", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("answers_key", ["project_id", "request_hash", "body_hash"]),
    schema.createIndex("answers_by_age").on("answers").column("answered_at"),
    schema
      .createIndex("trials_open_in_order")
      .on("trials")
      .columns(["experiment_id", "run_order", "position"])
      .where(sql.ref("run_id"), "is", null),
  ];
  for (const step of steps) await step.ifNotExists().execute();
  await schema.dropIndex("trials_open").ifExists().execute();
}
