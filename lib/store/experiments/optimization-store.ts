import type { Exposure, Optimization, OptimizationView } from "@/lib/domain/optimization";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "../database/tables";
import { newId } from "../ids";

/** The process that runs an optimization saves it far more often than this. */
const SILENCE_MS = 30_000;

/** The state of a deleted one, whose row stays for its exposure. */
const REMOVED = "null";

export type OptimizationStore = {
  create: (projectId: string, state: Optimization) => Promise<string>;
  /** Says whether it is to go on: not if it has been told to stop, or its project is gone. */
  save: (id: string, state: Optimization, exposure: Exposure) => Promise<boolean>;
  askToStop: (id: string) => Promise<void>;
  remove: (id: string) => Promise<void>;
  get: (id: string) => Promise<OptimizationView | undefined>;
  /** The latest first. */
  list: (projectId: string) => Promise<OptimizationView[]>;
  /** Those of the project's other optimizations, deleted ones too. */
  exposures: (projectId: string, except: string) => Promise<Exposure[]>;
};

function viewOf(row: Omit<Tables["optimizations"], "exposure">): OptimizationView {
  const state: Optimization = parseJsonOrThrow(row.state);
  const isOrphan = state.status === "running" && Date.now() - row.saved_at > SILENCE_MS;
  return {
    ...state,
    ...(isOrphan && { status: "stopped", message: "The process that ran it has ended." }),
    id: row.id,
    projectId: row.project_id,
    createdAt: row.created_at,
  };
}

export function createOptimizationStore(db: Database): OptimizationStore {
  const all = db.selectFrom("optimizations");
  const views = all
    .select(["id", "project_id", "created_at", "saved_at", "is_wanted", "state"])
    .where("state", "!=", REMOVED);
  const update = (id: string) =>
    db.updateTable("optimizations").where("id", "=", id).where("state", "!=", REMOVED);
  return {
    async create(projectId, state) {
      const row: Tables["optimizations"] = {
        id: newId(),
        project_id: projectId,
        created_at: Date.now(),
        saved_at: Date.now(),
        is_wanted: 1,
        state: stringifyJson(state),
        exposure: stringifyJson({ searched: [], judged: [] } satisfies Exposure),
      };
      await db.insertInto("optimizations").values(row).execute();
      return row.id;
    },
    async save(id, state, exposure) {
      const columns = {
        saved_at: Date.now(),
        state: stringifyJson(state),
        exposure: stringifyJson(exposure),
      };
      const row = await update(id).set(columns).returning("is_wanted").executeTakeFirst();
      return row?.is_wanted === 1;
    },
    async askToStop(id) {
      await update(id).set({ is_wanted: 0 }).execute();
    },
    async remove(id) {
      await update(id).set({ state: REMOVED }).execute();
    },
    get: async (id) => (await views.where("id", "=", id).execute()).map(viewOf)[0],
    list: async (projectId) =>
      (await views.where("project_id", "=", projectId).orderBy("id", "desc").execute()).map(viewOf),
    async exposures(projectId, except) {
      const rows = await all
        .select("exposure")
        .where("project_id", "=", projectId)
        .where("id", "!=", except)
        .execute();
      return rows.map(({ exposure }) => parseJsonOrThrow(exposure));
    },
  };
}
