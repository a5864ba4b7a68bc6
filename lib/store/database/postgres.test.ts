import { expect, onTestFinished, test } from "vitest";
import { hasPostgres, startPostgres } from "@/test-support/postgres";
import { createPool } from "./postgres";

// libpq's `options`, which Neon and PgBouncer's users put in their URL.
test.skipIf(!hasPostgres)(
  "keeps the URL's options, and our own schema (needs PostgreSQL)",
  async () => {
    const server = await startPostgres();
    const options = encodeURIComponent("-c statement_timeout=7000 -c search_path=theirs");
    const pool = createPool(`${server.url}?options=${options}&sslmode=disable`, 1);
    onTestFinished(() => pool.end().then(server.close));
    const settings =
      "select current_setting('search_path') a, current_setting('statement_timeout') b";
    expect((await pool.query(settings)).rows).toEqual([{ a: "whetstone", b: "7s" }]);
  },
);
