import { LRUCache } from "lru-cache";
import type {
  Budget,
  Design,
  ExperimentStatus,
  ExperimentSummary,
  Plan,
} from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { sweepBlobs } from "../blobs/sweep-blobs";
import { chunks } from "../database/chunks";
import type { Database, Tables } from "../database/tables";
import { newId } from "../ids";
import { LEASE_MS } from "../runs/commit";
import { deleteRuns } from "../runs/delete-runs";
import {
  createTrialQueue,
  STANDING,
  type Standing,
  standingOf,
  type TrialQueue,
} from "./trial-queue";

/** What never changes. `toolTokens` is by arm. */
export type Snapshot = { design: Design; toolTokens: number[] };
export type StoredExperiment = ExperimentSummary & Snapshot & Standing & { shareToken?: string };
export type StoredTrial = { position: number; runId: string; grade: Grade };

/** That a process holds some trials of an experiment. */
type Claim = { id: string; owner: string; until: number };

export type NewExperiment = Snapshot & {
  projectId: string;
  trials: number;
  /** The one process that may run it. Left out, any may. */
  pinnedTo?: string;
  /** Trials that have run already. Their runs move to this experiment. */
  taken?: StoredTrial[];
};

export type ExperimentStore = {
  create: (experiment: NewExperiment) => Promise<string>;
  get: (id: string) => Promise<StoredExperiment | undefined>;
  /** The latest first. */
  list: (projectId: string, kinds: Plan["kind"][]) => Promise<ExperimentSummary[]>;
  /** Those that are graded, by position. */
  trials: (id: string) => Promise<StoredTrial[]>;
  count: (id: string) => Promise<{ done: number; outages: number }>;
  hasRun: (id: string, runId: string) => Promise<boolean>;
  queue: (id: string, owner: string) => TrialQueue;
  running: () => Promise<{ id: string; pinnedTo: string | null }[]>;
  /** Does nothing unless it is running. With every trial graded it is `completed`, whatever is asked. */
  end: (id: string, halt?: { status: ExperimentStatus; reason?: string }) => Promise<void>;
  /** Makes it run again, its outages too. */
  reopen: (id: string, budget: Budget, pinnedTo?: string) => Promise<void>;
  renewClaims: (owner: string) => Promise<void>;
  claims: () => Promise<Claim[]>;
  setShareToken: (id: string, token: string | null) => Promise<void>;
  sharedBy: (token: string) => Promise<string | undefined>;
  /** With its runs, but for any that has a link or a follow-up: that becomes an ordinary run. */
  remove: (id: string) => Promise<void>;
};

const SUMMARY = ["id", "project_id", "name", "kind", "created_at", "status", "reason"] as const;

function summaryOf(row: Pick<Tables["experiments"], (typeof SUMMARY)[number]>): ExperimentSummary {
  const { id, project_id: projectId, kind, created_at: createdAt, status } = row;
  const reason = row.reason ? JSON.parse(row.reason) : undefined;
  return { id, projectId, name: JSON.parse(row.name), kind, createdAt, status, reason };
}

export function createExperimentStore(db: Database): ExperimentStore {
  const experiment = (id: string) => db.selectFrom("experiments").where("id", "=", id);
  const trialsOf = (id: string) => db.selectFrom("trials").where("experiment_id", "=", id);
  const snapshots = new LRUCache<string, Snapshot>({
    max: 8,
    async fetchMethod(id) {
      const row = await experiment(id).select("snapshot").executeTakeFirst();
      return row && JSON.parse(row.snapshot);
    },
    ignoreFetchAbort: true,
  });

  return {
    queue: (id, owner) => createTrialQueue(db, id, owner),

    async create({ projectId, design, toolTokens, trials, pinnedTo, taken = [] }) {
      const id = newId();
      const { name, kind, budget } = design.plan;
      const row: Tables["experiments"] = {
        id,
        project_id: projectId,
        created_at: Date.now(),
        name: JSON.stringify(name),
        kind,
        status: "running",
        reason: null,
        budget: JSON.stringify(budget),
        model_calls: 0,
        cost_usd: 0,
        pinned_to: pinnedTo ?? null,
        share_token: null,
        snapshot: JSON.stringify({ design, toolTokens }),
      };
      const graded = new Map(taken.map((trial) => [trial.position, trial]));
      const open = Array.from({ length: trials }, (_, position) => ({
        experiment_id: id,
        position,
      })).filter(({ position }) => !graded.has(position));
      await db.transaction().execute(async (tx) => {
        await tx.insertInto("experiments").values(row).execute();
        for (const some of chunks(open)) await tx.insertInto("trials").values(some).execute();
        for (const some of chunks(taken)) {
          const rows = some.map(({ position, runId, grade }) => {
            return {
              experiment_id: id,
              position,
              run_id: runId,
              grade: JSON.stringify(grade),
              outage: 0 as const,
            };
          });
          await tx.insertInto("trials").values(rows).execute();
          const runIds = some.map(({ runId }) => runId);
          await tx
            .updateTable("runs")
            .set({ experiment_id: id })
            .where("id", "in", runIds)
            .execute();
        }
      });
      snapshots.set(id, { design, toolTokens });
      return id;
    },

    async get(id) {
      const row = await experiment(id)
        .select([...new Set([...SUMMARY, ...STANDING]), "share_token"])
        .executeTakeFirst();
      const snapshot = row && (await snapshots.fetch(id));
      if (!row || !snapshot) return undefined;
      return {
        ...summaryOf(row),
        ...standingOf(row),
        ...snapshot,
        shareToken: row.share_token ?? undefined,
      };
    },

    async list(projectId, kinds) {
      const all = db.selectFrom("experiments").select(SUMMARY).where("project_id", "=", projectId);
      return (await all.where("kind", "in", kinds).orderBy("id", "desc").execute()).map(summaryOf);
    },

    async trials(id) {
      const rows = await trialsOf(id)
        .select(["position", "run_id", "grade"])
        .orderBy("position")
        .execute();
      return rows.flatMap(({ position, run_id: runId, grade }) =>
        runId && grade ? { position, runId, grade: JSON.parse(grade) } : [],
      );
    },

    async count(id) {
      const row = await trialsOf(id)
        .select(({ fn }) => [fn.count("run_id").as("done"), fn.sum("outage").as("outages")])
        .executeTakeFirst();
      return { done: Number(row?.done), outages: Number(row?.outages) };
    },

    async hasRun(id, runId) {
      const run = db.selectFrom("runs").select("experiment_id").where("id", "=", runId);
      return (await run.executeTakeFirst())?.experiment_id === id;
    },

    running: () =>
      db
        .selectFrom("experiments")
        .select(["id", "pinned_to as pinnedTo"])
        .where("status", "=", "running")
        .execute(),

    async end(id, halt) {
      const open = await trialsOf(id)
        .select("position")
        .where("run_id", "is", null)
        .limit(1)
        .execute();
      const ending =
        open.length === 0 && halt?.status !== "failed" ? { status: "completed" as const } : halt;
      if (!ending) return;
      await db
        .updateTable("experiments")
        .set({
          status: ending.status,
          reason: "reason" in ending && ending.reason ? JSON.stringify(ending.reason) : null,
        })
        .where("id", "=", id)
        .where("status", "=", "running")
        .execute();
    },

    reopen: (id, budget, pinnedTo) =>
      db.transaction().execute(async (tx) => {
        await tx
          .updateTable("experiments")
          .set({
            status: "running",
            reason: null,
            budget: JSON.stringify(budget),
            pinned_to: pinnedTo ?? null,
          })
          .where("id", "=", id)
          .execute();
        await tx
          .updateTable("trials")
          .set({ run_id: null, grade: null, outage: null })
          .where("experiment_id", "=", id)
          .where("outage", "=", 1)
          .execute();
      }),

    async renewClaims(owner) {
      const ours = db.updateTable("trials").where("lease_owner", "=", owner);
      await ours.set({ lease_until: Date.now() + LEASE_MS }).execute();
    },

    claims: () =>
      db
        .selectFrom("trials")
        .select(({ fn }) => [
          "experiment_id as id",
          "lease_owner as owner",
          fn.max("lease_until").as("until"),
        ])
        .where("lease_owner", "is not", null)
        .groupBy(["experiment_id", "lease_owner"])
        .$castTo<Claim>()
        .execute(),

    async setShareToken(id, token) {
      await db
        .updateTable("experiments")
        .set({ share_token: token })
        .where("id", "=", id)
        .execute();
    },

    sharedBy: async (token) =>
      (
        await db
          .selectFrom("experiments")
          .select("id")
          .where("share_token", "=", token)
          .executeTakeFirst()
      )?.id,

    async remove(id) {
      const projectId = (await experiment(id).select("project_id").executeTakeFirst())?.project_id;
      if (projectId === undefined) return;
      const inProject = db.selectFrom("runs").where("project_id", "=", projectId);
      const runs = inProject.select("id").where("experiment_id", "=", id);
      const continued = inProject
        .select("parent_id")
        .where("experiment_id", "is", null)
        .$castTo<{ parent_id: string }>();
      const kept = runs.where((run) =>
        run.or([
          run("id", "in", db.selectFrom("shares").select("run_id")),
          run("id", "in", continued),
        ]),
      );
      await db.updateTable("runs").set({ experiment_id: null }).where("id", "in", kept).execute();
      await deleteRuns(
        db,
        (await runs.execute()).map((run) => run.id),
      );
      await db.transaction().execute(async (tx) => {
        await tx.deleteFrom("trials").where("experiment_id", "=", id).execute();
        await tx.deleteFrom("experiments").where("id", "=", id).execute();
      });
      await sweepBlobs(db, projectId);
    },
  };
}
