import { type ColumnDefinitionBuilder, type Kysely, type Migration, Migrator, sql } from "kysely";
import { InputError, messageOf } from "@/lib/utils/errors";
import { createAnswers } from "./create-answers";
import { createCauses } from "./create-causes";
import { createToolFiles } from "./create-tool-files";
import { oneTableOfLinks } from "./one-table-of-links";
import { recountMocks } from "./recount-mocks";
import type { Database } from "./tables";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().primaryKey();
// PostgreSQL's driver returns a bigint as text, and a double holds any time in milliseconds.
const TIME = "double precision";

async function createTables({ schema }: Kysely<unknown>): Promise<void> {
  // Each step can be repeated, since a process may die half way.
  const table = (name: string) => schema.createTable(name).ifNotExists();
  const index = (name: string) => schema.createIndex(name).ifNotExists();
  const withLabels = (columns: ReturnType<typeof table>) =>
    columns
      .addColumn("origin", "text", required)
      .addColumn("model", "text", required)
      .addColumn("variant", "text", required);
  const steps = [
    table("projects")
      .addColumn("id", "text", key)
      .addColumn("handle", "text", (column) => column.unique())
      .addColumn("file_hash", "text")
      .addColumn("revision", "integer", required)
      .addColumn("sweeps", "integer", (column) => column.notNull().defaultTo(0))
      .addColumn("updated_at", TIME, required)
      .addColumn("name", "text", required)
      .addColumn("body", "text", required),
    table("blobs")
      .addColumn("project_id", "text", required)
      .addColumn("hash", "text", required)
      .addColumn("body", "text", required)
      .addPrimaryKeyConstraint("blobs_key", ["project_id", "hash"]),
    table("runs")
      .addColumn("id", "text", key)
      .addColumn("project_id", "text", required)
      .addColumn("experiment_id", "text")
      .addColumn("parent_id", "text")
      .addColumn("parent_seq", "integer")
      .addColumn("started_at", TIME, required)
      .addColumn("setup", "text", required)
      .addColumn("options", "text", required)
      .addColumn("heading", "text", required)
      .addColumn("status", "text", required)
      .addColumn("duration_ms", TIME)
      .addColumn("lease_owner", "text")
      .addColumn("lease_until", TIME),
    index("runs_by_project").on("runs").columns(["project_id", "experiment_id", "id"]),
    index("runs_leased").on("runs").column("lease_owner").where("lease_owner", "is not", null),
    table("events")
      .addColumn("run_id", "text", required)
      .addColumn("seq", "integer", required)
      .addColumn("body", "text", required)
      .addColumn("bulk", "text")
      .addPrimaryKeyConstraint("events_key", ["run_id", "seq"]),
    withLabels(table("calls"))
      .addColumn("run_id", "text", required)
      .addColumn("seq", "integer", required)
      .addColumn("end_seq", "integer", required)
      .addColumn("project_id", "text", required)
      .addColumn("started_at", TIME, required)
      .addColumn("tool", "text", required)
      .addColumn("outcome", "text", required)
      .addColumn("attempts", "integer", required)
      .addColumn("latency_ms", TIME)
      .addColumn("mock", "integer", required)
      .addColumn("injected", "integer", required)
      .addColumn("repaired", "integer", required)
      .addColumn("fields", "text")
      .addColumn("reaction", "text")
      .addPrimaryKeyConstraint("calls_key", ["run_id", "seq"]),
    index("calls_by_project").on("calls").columns(["project_id", "started_at", "run_id", "seq"]),
    withLabels(table("tallies"))
      .addColumn("span", "integer", required)
      .addColumn("project_id", "text", required)
      .addColumn("at", TIME, required)
      .addColumn("body", "text", required),
    index("tallies_by_time").on("tallies").columns(["span", "project_id", "at"]),
    table("experiments")
      .addColumn("id", "text", key)
      .addColumn("project_id", "text", required)
      .addColumn("created_at", TIME, required)
      .addColumn("name", "text", required)
      .addColumn("kind", "text", required)
      .addColumn("status", "text", required)
      .addColumn("reason", "text")
      .addColumn("budget", "text", required)
      .addColumn("model_calls", "integer", required)
      .addColumn("cost_usd", "double precision", required)
      .addColumn("pinned_to", "text")
      .addColumn("share_token", "text", (column) => column.unique())
      .addColumn("snapshot", "text", required),
    table("optimizations")
      .addColumn("id", "text", key)
      .addColumn("project_id", "text", required)
      .addColumn("created_at", TIME, required)
      .addColumn("saved_at", TIME, required)
      .addColumn("is_wanted", "integer", required)
      .addColumn("state", "text", required)
      .addColumn("exposure", "text", required),
    table("trials")
      .addColumn("experiment_id", "text", required)
      .addColumn("position", "integer", required)
      .addColumn("run_id", "text")
      .addColumn("grade", "text")
      .addColumn("outage", "integer")
      .addColumn("lease_owner", "text")
      .addColumn("lease_until", TIME)
      .addPrimaryKeyConstraint("trials_key", ["experiment_id", "position"]),
    index("trials_open")
      .on("trials")
      .columns(["experiment_id", "position"])
      .where(sql.ref("run_id"), "is", null),
    index("trials_leased").on("trials").column("lease_owner").where("lease_owner", "is not", null),
    table("shares")
      .addColumn("token", "text", key)
      .addColumn("run_id", "text", required)
      .addColumn("contents", "text", required)
      .addColumn("created_at", TIME, required)
      .addColumn("expires_at", TIME),
    index("shares_by_run").on("shares").column("run_id"),
    table("questions")
      .addColumn("id", "text", key)
      .addColumn("run_id", "text")
      .addColumn("asked_at", TIME, required)
      .addColumn("body", "text")
      .addColumn("answer", "text"),
    table("api_keys").addColumn("origin", "text", key).addColumn("sealed", "text", required),
  ];
  for (const step of steps) await step.execute();
}

async function createSpanTables({ schema }: Kysely<unknown>): Promise<void> {
  const steps = [
    schema
      .createTable("span_conversations")
      .addColumn("id", "text", key)
      .addColumn("project_id", "text", required)
      .addColumn("is_pending", "integer", required)
      .addColumn("body", "text", required),
    schema
      .createTable("span_keys")
      .addColumn("key", "text", required)
      .addColumn("project_id", "text", required)
      .addColumn("conversation_id", "text", required)
      .addPrimaryKeyConstraint("span_keys_key", ["key", "conversation_id"]),
    schema.createIndex("span_keys_by_conversation").on("span_keys").column("conversation_id"),
    schema.createIndex("span_conversations_pending").on("span_conversations").column("is_pending"),
  ];
  for (const step of steps) await step.ifNotExists().execute();
}

function createEndedSessions({ schema }: Kysely<unknown>): Promise<void> {
  return schema
    .createTable("ended_sessions")
    .ifNotExists()
    .addColumn("signature", "text", key)
    .addColumn("expires_at", TIME, required)
    .execute();
}

function createRecorderAddresses({ schema }: Kysely<unknown>): Promise<void> {
  return schema
    .createTable("recorder_addresses")
    .ifNotExists()
    .addColumn("token", "text", key)
    .addColumn("project_id", "text", required)
    .addColumn("upstream", "text", required)
    .addColumn("created_at", TIME, required)
    .execute();
}

function createLiveProjects({ schema }: Kysely<unknown>): Promise<void> {
  return schema
    .createTable("live_projects")
    .ifNotExists()
    .addColumn("project_id", "text", key)
    .execute();
}

/** The server checks the secrets when it starts, because only the server can decrypt them. */
async function addSecretsChecked(db: Kysely<unknown>): Promise<void> {
  const tables = await db.introspection.getTables();
  const isAdded = tables.some(
    ({ schema, columns }) => !schema && columns.some(({ name }) => name === "secrets_checked"),
  );
  // PostgreSQL undoes a migration that dies half way, and SQLite does not.
  if (!isAdded)
    await db.schema.alterTable("projects").addColumn("secrets_checked", "integer").execute();
}

/** Applied in the order of their names. One that has been released never changes. */
const MIGRATIONS: Record<string, Migration> = {
  "001-tables": { up: createTables },
  "002-recount-mocks": { up: recountMocks },
  "002-secrets-checked": { up: addSecretsChecked },
  "003-links": { up: oneTableOfLinks },
  "003-sign-out": { up: createEndedSessions },
  "004-recorder-addresses": { up: createRecorderAddresses },
  "006-spans": { up: createSpanTables },
  "007-live-edits": { up: createLiveProjects },
  "008-causes": { up: createCauses },
  "008-tool-files": { up: createToolFiles },
  "009-answers": { up: createAnswers },
};

export async function migrate(db: Database, schema?: string): Promise<void> {
  const provider = { getMigrations: async () => MIGRATIONS };
  const migrator = new Migrator({ db, provider, migrationTableSchema: schema });
  const { error } = await migrator.migrateToLatest();
  if (!error) return;
  if (/previously executed migration .* is missing/.test(messageOf(error))) {
    throw new InputError(
      `A newer version of Whetstone wrote this data, and it has been left as it is. Update Whetstone, or set ${schema ? "DATABASE_URL to another database" : "WHETSTONE_DATA_DIR to another folder"}.`,
    );
  }
  throw error;
}
