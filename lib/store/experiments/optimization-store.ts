import type { CaseUsage, Optimization, OptimizationView } from "@/lib/domain/optimization";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "../database/tables";
import { newId } from "../ids";

/** The process that runs an optimization saves it far more often than this. */
const SILENCE_MS = 30_000;

/** The state of a deleted optimization. Its row is kept, to remember which cases it used. */
const REMOVED = "null";

export const PROCESS_ENDED = "The process that ran the optimization has ended.";

/** `owner` names the process that runs it. */
type Stored = Optimization & { owner?: string };

export type OptimizationStore = {
  /** Those of other processes that are saved as running. `isSilent`: not saved for too long. */
  othersRunning: () => Promise<{ id: string; state: Stored; isSilent: boolean }[]>;
  /** Ends one whose process is gone. */
  markAbandoned: (id: string, state: Optimization) => Promise<void>;
  create: (projectId: string, state: Optimization) => Promise<string>;
  /** Returns false if the optimization was asked to stop, or its project was deleted. */
  save: (id: string, state: Optimization, exposure: CaseUsage) => Promise<boolean>;
  /** Takes over one that has ended. Returns false if it is running. */
  reopen: (id: string) => Promise<boolean>;
  askToStop: (id: string) => Promise<void>;
  remove: (id: string) => Promise<void>;
  get: (id: string) => Promise<OptimizationView | undefined>;
  /** The latest first. */
  list: (projectId: string) => Promise<OptimizationView[]>;
  /** Those of the project's other optimizations, deleted ones too. */
  exposures: (projectId: string, except: string) => Promise<CaseUsage[]>;
};

function viewOf(row: Omit<Tables["optimizations"], "exposure">): OptimizationView {
  const { owner: _, ...state }: Stored = parseJsonOrThrow(row.state);
  return {
    ...state,
    id: row.id,
    projectId: row.project_id,
    createdAt: row.created_at,
  };
}

export function createOptimizationStore(db: Database, owner: string): OptimizationStore {
  const all = db.selectFrom("optimizations");
  const views = all
    .select(["id", "project_id", "created_at", "saved_at", "is_wanted", "state"])
    .where("state", "!=", REMOVED);
  const update = (id: string) =>
    db.updateTable("optimizations").where("id", "=", id).where("state", "!=", REMOVED);
  return {
    async othersRunning() {
      const rows = await views.where("state", "like", '%"status":"running"%').execute();
      return rows.flatMap(({ id, state: text, saved_at: savedAt }) => {
        const state: Stored = parseJsonOrThrow(text);
        if (state.status !== "running" || state.owner === owner) return [];
        return { id, state, isSilent: Date.now() - savedAt > SILENCE_MS };
      });
    },
    async markAbandoned(id, state) {
      const ended = stringifyJson({ ...state, status: "stopped", message: PROCESS_ENDED });
      await update(id).set({ is_wanted: 0, state: ended }).execute();
    },
    async create(projectId, state) {
      const row: Tables["optimizations"] = {
        id: newId(),
        project_id: projectId,
        created_at: Date.now(),
        saved_at: Date.now(),
        is_wanted: 1,
        state: stringifyJson({ ...state, owner }),
        exposure: stringifyJson({ searched: [], judged: [] } satisfies CaseUsage),
      };
      await db.insertInto("optimizations").values(row).execute();
      return row.id;
    },
    async save(id, state, exposure) {
      const columns = {
        saved_at: Date.now(),
        state: stringifyJson({ ...state, owner }),
        exposure: stringifyJson(exposure),
      };
      const row = await update(id).set(columns).returning("is_wanted").executeTakeFirst();
      return row?.is_wanted === 1;
    },
    async reopen(id) {
      const stored = await views.where("id", "=", id).executeTakeFirst();
      const state: Stored | undefined = stored && parseJsonOrThrow(stored.state);
      if (!stored || state?.status === "running") return false;
      const running = stringifyJson({ ...state, status: "running", owner });
      const row = await update(id)
        .where("state", "=", stored.state)
        .set({ is_wanted: 1, saved_at: Date.now(), state: running })
        .returning("id")
        .executeTakeFirst();
      return row !== undefined;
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
