import { LRUCache } from "lru-cache";
import type { Budget, ExperimentStatus, ExperimentSummary, Plan } from "@/lib/domain/experiment";
import type { Ledger } from "@/lib/domain/ledger";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { type AnswerStore, openAnswerStore } from "../answer-store";
import type { Database, Tables } from "../database/tables";
import { LEASE_MS } from "../runs/commit";
import { deleteExperiment } from "./delete-experiment";
import { createExperimentLedger } from "./experiment-ledger";
import {
  insertExperiment,
  type NewExperiment,
  type Snapshot,
  type StoredTrial,
} from "./insert-experiment";
import {
  createTrialQueue,
  type ExperimentState,
  STATE_COLUMNS,
  stateOf,
  type TrialQueue,
} from "./trial-queue";

export type StoredExperiment = ExperimentSummary & Snapshot & ExperimentState;

/** A process's claim on some trials of an experiment. */
type Claim = { id: string; owner: string; until: number };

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
  ledger: (id: string) => Ledger;
  answers: (projectId: string) => Promise<AnswerStore>;
  running: () => Promise<{ id: string; pinnedTo: string | null }[]>;
  /** Does nothing unless it is running. With every trial graded it is `completed`, whatever is asked. */
  end: (id: string, halt?: { status: ExperimentStatus; reason?: string }) => Promise<void>;
  /** Sets it to running again. Trials that ended in a provider outage will run again too. */
  reopen: (id: string, budget: Budget, pinnedTo?: string) => Promise<void>;
  renewClaims: (owner: string) => Promise<void>;
  claims: () => Promise<Claim[]>;
  remove: (id: string) => Promise<void>;
};

const SUMMARY = ["id", "project_id", "name", "kind", "created_at", "status", "reason"] as const;

function summaryOf(row: Pick<Tables["experiments"], (typeof SUMMARY)[number]>): ExperimentSummary {
  const { id, project_id: projectId, kind, created_at: createdAt, status } = row;
  const reason = row.reason ? parseJsonOrThrow<string>(row.reason) : undefined;
  return { id, projectId, name: parseJsonOrThrow(row.name), kind, createdAt, status, reason };
}

export function createExperimentStore(db: Database): ExperimentStore {
  const experiment = (id: string) => db.selectFrom("experiments").where("id", "=", id);
  const update = (id: string, on = db) => on.updateTable("experiments").where("id", "=", id);
  const trialsOf = (id: string) => db.selectFrom("trials").where("experiment_id", "=", id);
  const snapshots = new LRUCache<string, Snapshot>({
    max: 8,
    async fetchMethod(id) {
      const row = await experiment(id).select("snapshot").executeTakeFirst();
      return row && parseJsonOrThrow(row.snapshot);
    },
    ignoreFetchAbort: true,
  });

  return {
    queue: (id, owner) => createTrialQueue(db, id, owner),

    ledger: (id) => createExperimentLedger(db, id),

    answers: (projectId) => openAnswerStore(db, projectId),

    remove: (id) => deleteExperiment(db, id),

    async create(given) {
      const id = await insertExperiment(db, given);
      snapshots.set(id, { design: given.design, toolTokens: given.toolTokens });
      return id;
    },

    async get(id) {
      const row = await experiment(id)
        .select([...new Set([...SUMMARY, ...STATE_COLUMNS])])
        .executeTakeFirst();
      const snapshot = row && (await snapshots.fetch(id));
      if (!row || !snapshot) return undefined;
      return {
        ...summaryOf(row),
        ...stateOf(row),
        ...snapshot,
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
        runId && grade ? { position, runId, grade: parseJsonOrThrow(grade) } : [],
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
      const isComplete = open.length === 0 && halt?.status !== "failed";
      const ending: typeof halt = isComplete ? { status: "completed" } : halt;
      if (!ending) return;
      const reason = ending.reason ? stringifyJson(ending.reason) : null;
      await update(id)
        .set({ status: ending.status, reason })
        .where("status", "=", "running")
        .execute();
    },

    reopen: (id, budget, pinnedTo) =>
      db.transaction().execute(async (tx) => {
        const fresh = { reason: null, budget: stringifyJson(budget), pinned_to: pinnedTo ?? null };
        await update(id, tx)
          .set({ status: "running", ...fresh })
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
  };
}
