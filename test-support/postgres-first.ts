import { startPostgres } from "./postgres";

/** With WHETSTONE_TEST_POSTGRES set, every test's container stands on PostgreSQL. */
export async function setup() {
  if (!process.env.WHETSTONE_TEST_POSTGRES) return undefined;
  const postgres = await startPostgres();
  process.env.WHETSTONE_TEST_POSTGRES = postgres.url;
  return postgres.close;
}
