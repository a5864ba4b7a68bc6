import { setTimeout } from "node:timers/promises";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
} from "kysely";

export const LOCK_WAIT_MS = 5_000;
const RETRY_MS = 2;

async function executeWhenFree<Row>(
  connection: DatabaseConnection,
  query: CompiledQuery,
): Promise<QueryResult<Row>> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return await connection.executeQuery<Row>(query);
    } catch (error) {
      const isLocked = (error as { code?: string }).code === "SQLITE_BUSY";
      if (!isLocked || performance.now() > deadline) throw error;
    }
    await setTimeout(RETRY_MS);
  }
}

class WaitingDriver extends SqliteDriver {
  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    return {
      executeQuery: (query) => executeWhenFree(connection, query),
      streamQuery: (query, size) => connection.streamQuery(query, size),
    };
  }
}

/**
 * Waits for another process's lock with timers. SQLite's own wait blocks the thread, which would
 * hold up every request, including those that the recorder is passing on.
 */
export class WaitingSqliteDialect extends SqliteDialect {
  constructor(private readonly database: SqliteDatabase) {
    super({ database });
  }

  override createDriver(): Driver {
    return new WaitingDriver({ database: this.database });
  }
}
