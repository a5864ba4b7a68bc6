import type { Kysely } from "kysely";

export function createToolFiles({ schema }: Kysely<unknown>): Promise<void> {
  return schema
    .createTable("tool_files")
    .ifNotExists()
    .addColumn("path", "text", (column) => column.notNull().primaryKey())
    .addColumn("project_id", "text", (column) => column.notNull().unique())
    .execute();
}
