import type { Project, ProjectSummary, SaveOutcome, StoredProject } from "@/lib/domain/project";
import { InputError } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "./database/tables";
import { newId } from "./ids";

export type ProjectStore = {
  /** The latest change first. */
  list: () => Promise<ProjectSummary[]>;
  get: (id: string) => Promise<StoredProject | undefined>;
  revisionOf: (id: string) => Promise<number | undefined>;
  create: (project: Project) => Promise<StoredProject>;
  /** The id of the project with this handle. If there is none, it is made from this one. */
  ensure: (handle: string, project: Project) => Promise<string>;
  withHandle: (handle: string) => Promise<string | undefined>;
  /** The id of the project that this file of tools belongs to. */
  withToolFile: (path: string) => Promise<string | undefined>;
  toolFileOf: (id: string) => Promise<string | undefined>;
  /** Does nothing if the project already has a file, or the file a project. */
  setToolFile: (id: string, path: string) => Promise<void>;
  fileHash: (id: string) => Promise<string | undefined>;
  setFileHash: (id: string, hash: string) => Promise<void>;
  save: (id: string, revision: number, project: Project) => Promise<SaveOutcome>;
  /** With its runs, experiments and links. */
  remove: (id: string) => Promise<void>;
};

const FRESH = { revision: 1, secrets_checked: 1 } as const;

let lastSaveTime = 0;

/** Projects are listed by this time, so two saves in one millisecond must not share it. */
function nextSaveTime(): number {
  lastSaveTime = Math.max(Date.now(), lastSaveTime + 1);
  return lastSaveTime;
}

function columnsOf(project: Project): Pick<Tables["projects"], "updated_at" | "name" | "body"> {
  return {
    updated_at: nextSaveTime(),
    name: stringifyJson(project.name),
    body: stringifyJson(project),
  };
}

export function createProjectStore(db: Database): ProjectStore {
  async function get(id: string): Promise<StoredProject | undefined> {
    const row = await db.selectFrom("projects").selectAll().where("id", "=", id).executeTakeFirst();
    return (
      row && {
        id,
        revision: row.revision,
        updatedAt: row.updated_at,
        project: parseJsonOrThrow(row.body),
      }
    );
  }

  return {
    get,

    async list() {
      const rows = await db
        .selectFrom("projects")
        .select(["id", "name", "updated_at"])
        .orderBy("updated_at", "desc")
        .orderBy("id", "desc")
        .execute();
      return rows.map((row) => ({
        id: row.id,
        name: parseJsonOrThrow(row.name),
        updatedAt: row.updated_at,
      }));
    },

    async create(project) {
      const row = { id: newId(), ...FRESH, ...columnsOf(project) };
      await db.insertInto("projects").values(row).execute();
      return { id: row.id, revision: row.revision, updatedAt: row.updated_at, project };
    },

    async ensure(handle, project) {
      const { id } = await db
        .insertInto("projects")
        .values({ id: newId(), handle, ...FRESH, ...columnsOf(project) })
        .onConflict((same) => same.column("handle").doUpdateSet({ handle }))
        .returning("id")
        .executeTakeFirstOrThrow();
      return id;
    },

    async withHandle(handle) {
      const query = db.selectFrom("projects").select("id").where("handle", "=", handle);
      return (await query.executeTakeFirst())?.id;
    },

    async withToolFile(path) {
      const query = db.selectFrom("tool_files").select("project_id").where("path", "=", path);
      return (await query.executeTakeFirst())?.project_id;
    },

    async toolFileOf(id) {
      const query = db.selectFrom("tool_files").select("path").where("project_id", "=", id);
      return (await query.executeTakeFirst())?.path;
    },

    async setToolFile(project_id, path) {
      const insert = db.insertInto("tool_files").values({ project_id, path });
      await insert.onConflict((same) => same.doNothing()).execute();
    },

    async revisionOf(id) {
      const query = db.selectFrom("projects").select("revision").where("id", "=", id);
      return (await query.executeTakeFirst())?.revision;
    },

    async fileHash(id) {
      const query = db.selectFrom("projects").select("file_hash").where("id", "=", id);
      return (await query.executeTakeFirst())?.file_hash ?? undefined;
    },

    async setFileHash(id, file_hash) {
      await db.updateTable("projects").set({ file_hash }).where("id", "=", id).execute();
    },

    async save(id, revision, project) {
      const saved = await db
        .updateTable("projects")
        .set({ revision: revision + 1, ...columnsOf(project) })
        .where("id", "=", id)
        .where("revision", "=", revision)
        .returning("revision")
        .execute();
      if (saved.length > 0) return { saved: true, revision: revision + 1 };
      const current = await get(id);
      if (!current) throw new InputError("This project has been deleted, so it cannot be saved.");
      return { saved: false, current };
    },

    remove: (id) =>
      db.transaction().execute(async (tx) => {
        const runs = tx.selectFrom("runs").select("id").where("project_id", "=", id);
        await tx.deleteFrom("shares").where("run_id", "in", runs).execute();
        await tx.deleteFrom("events").where("run_id", "in", runs).execute();
        const experiments = tx.selectFrom("experiments").select("id").where("project_id", "=", id);
        await tx.deleteFrom("shares").where("experiment_id", "in", experiments).execute();
        await tx.deleteFrom("trials").where("experiment_id", "in", experiments).execute();
        for (const table of [
          "answers",
          "calls",
          "tallies",
          "causes",
          "tool_files",
          "runs",
          "blobs",
          "span_keys",
          "span_conversations",
          "experiments",
          "optimizations",
          "recorder_addresses",
          "live_projects",
        ] as const) {
          await tx.deleteFrom(table).where("project_id", "=", id).execute();
        }
        await tx.deleteFrom("projects").where("id", "=", id).execute();
      }),
  };
}
