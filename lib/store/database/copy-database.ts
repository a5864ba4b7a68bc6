import { type Kysely, sql } from "kysely";
import { rebuildIndex } from "../calls/rebuild-index";
import type { Database } from "./tables";

const ROWS_AT_ONCE = 200;

type Row = Record<string, unknown>;

/**
 * Copies every table of the embedded database into PostgreSQL: all of it or nothing. A row whose
 * key is there already stays as it is. Gives the number of new rows by table.
 */
export async function copyDatabase(from: Database, to: Database): Promise<Map<string, number>> {
  // Totals have no primary key, so copying twice would double them. They are rebuilt instead.
  const tables = (await from.introspection.getTables()).filter(({ name }) => name !== "tallies");
  // One transaction on each side, so that a consistent snapshot is copied.
  const counts = await from.transaction().execute((source) =>
    to.transaction().execute(async (target) => {
      // The `handle` column is unique, and a conflict on it must not stop a project from being copied.
      await target.updateTable("projects").set({ handle: null }).execute();
      const anyTable = target as unknown as Kysely<Record<string, Row>>;
      const copied = new Map<string, number>();
      for (const { name } of tables) {
        let after = 0;
        let count = 0;
        for (;;) {
          const page = sql<Row & { place: number }>`select rowid as place, * from ${sql.table(name)}
            where rowid > ${after} order by rowid limit ${ROWS_AT_ONCE}`;
          const { rows } = await page.execute(source);
          const last = rows.at(-1);
          if (!last) break;
          after = last.place;
          const { numInsertedOrUpdatedRows } = await anyTable
            .insertInto(name)
            .values(rows.map(({ place: _, ...row }) => row))
            .onConflict((same) => same.doNothing())
            .executeTakeFirstOrThrow();
          count += Number(numInsertedOrUpdatedRows);
        }
        copied.set(name, count);
      }
      return copied;
    }),
  );
  for (const { id } of await from.selectFrom("projects").select("id").execute()) {
    await rebuildIndex(to, id);
  }
  return counts;
}
