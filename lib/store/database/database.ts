import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Kysely, type SqliteDatabase, type SqliteStatement } from "kysely";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { InputError, isInputError, messageOf } from "@/lib/utils/errors";
import { migrate } from "./migrations";
import { LOCK_WAIT_MS, WaitingSqliteDialect } from "./sqlite-dialect";
import type { Database, Tables } from "./tables";

function openFile(path: string): SqliteDatabase {
  const file = new Libsql(path);
  // With these, a commit survives the death of the process without waiting for the disk.
  file.exec(
    `pragma busy_timeout = ${LOCK_WAIT_MS}; pragma journal_mode = wal; pragma synchronous = normal`,
  );
  // From here on, the dialect does the waiting.
  file.exec("pragma busy_timeout = 0");
  const statements = new LRUCache<string, SqliteStatement>({
    max: 256,
    memoMethod: (sql) => file.prepare(sql) as SqliteStatement,
  });
  return {
    // On a full disk SQLite rolls back by itself, and the error of a second rollback would hide why.
    prepare: (sql) => statements.memo(sql === "rollback" && !file.inTransaction ? "select 1" : sql),
    close: () => file.close(),
  };
}

export const databaseFile = (folder: string): string => join(folder, "whetstone.db");

/** Opens the embedded database in a folder, creating or upgrading it as needed. */
export async function openDatabase(folder: string): Promise<Database> {
  const path = databaseFile(folder);
  let db: Database | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    db = new Kysely<Tables>({ dialect: new WaitingSqliteDialect(openFile(path)) });
    await migrate(db);
    return db;
  } catch (error) {
    await db?.destroy();
    if (isInputError(error)) throw error;
    throw new InputError(
      `Cannot open the database at ${path}: ${messageOf(error)}. WHETSTONE_DATA_DIR chooses another folder.`,
    );
  }
}
