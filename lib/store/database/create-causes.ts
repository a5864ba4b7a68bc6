import type { CreateTableBuilder, Kysely } from "kysely";

export async function createCauses({ schema }: Kysely<unknown>): Promise<void> {
  let table: CreateTableBuilder<"causes", string> = schema.createTable("causes").ifNotExists();
  for (const name of ["run_id", "cause", "project_id", "origin", "model", "variant", "body"])
    table = table.addColumn(name, "text", (column) => column.notNull());
  for (const name of ["started_at", "weight"])
    table = table.addColumn(name, "double precision", (column) => column.notNull());
  await table.addPrimaryKeyConstraint("causes_key", ["run_id", "cause"]).execute();
  await schema
    .createIndex("causes_by_project")
    .ifNotExists()
    .on("causes")
    .columns(["project_id", "cause", "run_id"])
    .execute();
}
