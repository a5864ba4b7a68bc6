import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { InputError, isInputError, messageOf } from "@/lib/utils/errors";
import { migrate } from "./migrations";
import type { Database, Tables } from "./tables";

/** Our tables have a schema of their own, because DATABASE_URL may name a database that another program uses. */
const SCHEMA = "whetstone";
const { INT8, NUMERIC } = pg.types.builtins;

/** The URL's `options` would replace any that we gave beside it, so ours are added to them. The last one wins. */
function withOurSchema(url: string): string {
  const [, address, query] = url.match(/^([^?]*)\??(.*)$/s) ?? [];
  const parameters = new URLSearchParams(query);
  const options = [parameters.get("options"), `-c search_path=${SCHEMA}`];
  parameters.set("options", options.filter(Boolean).join(" "));
  return `${address}?${parameters}`;
}

export function createPool(url: string, max: number, name = "whetstone"): pg.Pool {
  const types = new pg.TypeOverrides();
  // Counts and sums arrive as numbers, as they do from the embedded database.
  for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: withOurSchema(url),
    application_name: name,
    connectionTimeoutMillis: 5_000,
    keepAlive: true,
    max,
    types,
  });
  // A connection that breaks fails its own query, and the pool replaces it.
  const ignore = (): void => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

/** Opens a team's database, creating or upgrading its tables as needed. */
export async function openPostgres(url: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new InputError(
      "DATABASE_URL must start with postgres://. Unset it to use the embedded database.",
    );
  }
  const pool = createPool(url, 10);
  const connect = (): Promise<pg.PoolClient> =>
    pool.connect().catch((error: NodeJS.ErrnoException) => {
      throw new InputError(
        `The database at DATABASE_URL does not answer: ${error.message || error.code}.`,
      );
    });
  const dialect = new PostgresDialect({ pool: { connect, end: () => pool.end() } });
  const db = new Kysely<Tables>({ dialect });
  try {
    await migrate(db, SCHEMA);
    return db;
  } catch (error) {
    await db.destroy();
    if (isInputError(error)) throw error;
    throw new InputError(`Cannot set up the database at DATABASE_URL: ${messageOf(error)}.`);
  }
}
