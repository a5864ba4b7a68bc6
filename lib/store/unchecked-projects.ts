import type { ModelSettings } from "@/lib/domain/model";
import type { Project, StoredProject } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { createBlobReader, type Packed } from "./blobs/blobs";
import type { Database } from "./database/tables";

/** Projects from version 0.1.0 whose secrets have not yet been checked by the current rules. */
export type UncheckedProjects = {
  ids: () => Promise<string[]>;
  /** One for each base URL that the project's runs used. */
  modelsOfRuns: (id: string) => Promise<ModelSettings[]>;
  /** Keeps the project's place in the list, and does nothing if it has been saved since. */
  replace: (stored: StoredProject, project: Project) => Promise<void>;
  markChecked: (id: string) => Promise<void>;
};

export function createUncheckedProjects(db: Database): UncheckedProjects {
  return {
    async ids() {
      const query = db.selectFrom("projects").select("id").where("secrets_checked", "is", null);
      return (await query.execute()).map(({ id }) => id);
    },

    async modelsOfRuns(id) {
      const query = db.selectFrom("runs").select("setup").distinct().where("project_id", "=", id);
      const reader = createBlobReader(db, id);
      const models = new Map<string | undefined, ModelSettings>();
      for (const { setup } of await query.execute()) {
        const packed = await reader.text(setup);
        if (!packed.includes("baseUrl")) continue;
        const { model } = await reader.unpack<RunSetup>(parseJsonOrThrow<Packed>(packed));
        models.set(model.baseUrl, model);
      }
      return [...models.values()];
    },

    async replace({ id, revision }, project) {
      await db
        .updateTable("projects")
        .set({ revision: revision + 1, body: stringifyJson(project) })
        .where("id", "=", id)
        .where("revision", "=", revision)
        .execute();
    },

    async markChecked(id) {
      await db.updateTable("projects").set({ secrets_checked: 1 }).where("id", "=", id).execute();
    },
  };
}
