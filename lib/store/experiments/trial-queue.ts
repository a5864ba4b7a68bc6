import type { Budget, ExperimentStatus } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "../database/tables";
import { LEASE_MS } from "../runs/commit";

/** What all the processes that share an experiment have spent, and whether they may go on. */
export type Standing = {
  status: ExperimentStatus;
  budget: Budget;
  modelCalls: number;
  costUsd: number;
};

type Finished = {
  position: number;
  runId: string;
  grade?: Grade;
  modelCalls: number;
  costUsd: number;
};

/** One process's hold on the trials of one experiment. */
export type TrialQueue = {
  /** The positions of trials that nobody else will run. */
  claim: (most: number) => Promise<number[]>;
  /** Resolves once it is committed. A result counts only while the claim is still ours. */
  finish: (trial: Finished) => Promise<Standing>;
  /** Gives back every claim. */
  release: () => Promise<void>;
};

const UNCLAIMED = { lease_owner: null, lease_until: null };
export const STANDING = ["status", "budget", "model_calls", "cost_usd"] as const;

export function standingOf(row: Pick<Tables["experiments"], (typeof STANDING)[number]>): Standing {
  const { status, model_calls: modelCalls, cost_usd: costUsd } = row;
  return { status, budget: parseJsonOrThrow(row.budget), modelCalls, costUsd };
}

export function createTrialQueue(db: Database, experimentId: string, owner: string): TrialQueue {
  const update = (on: Database) =>
    on.updateTable("trials").where("experiment_id", "=", experimentId);
  let gathering: { trials: Finished[]; committed: Promise<Standing> } | undefined;

  const commit = (trials: Finished[]): Promise<Standing> =>
    db.transaction().execute(async (tx) => {
      const spent = (field: "modelCalls" | "costUsd"): number =>
        trials.reduce((total, trial) => total + trial[field], 0);
      const row = await tx
        .updateTable("experiments")
        .set((column) => ({
          model_calls: column("model_calls", "+", spent("modelCalls")),
          cost_usd: column("cost_usd", "+", spent("costUsd")),
        }))
        .where("id", "=", experimentId)
        .returning(STANDING)
        .executeTakeFirstOrThrow(() => new Error("The experiment was deleted."));
      for (const { position, runId, grade } of trials) {
        if (!grade) continue;
        await update(tx)
          .set({
            run_id: runId,
            grade: stringifyJson(grade),
            outage: grade.outage ? 1 : 0,
            ...UNCLAIMED,
          })
          .where("position", "=", position)
          .where("lease_owner", "=", owner)
          .execute();
      }
      return standingOf(row);
    });

  const free = db
    .selectFrom("trials")
    .select("position")
    .where("experiment_id", "=", experimentId)
    .where("run_id", "is", null)
    .where("lease_owner", "is", null)
    .orderBy("position");

  async function claim(most: number): Promise<number[]> {
    // The conditions stand twice because PostgreSQL checks only the outer ones again after a race.
    const rows = await update(db)
      .set({ lease_owner: owner, lease_until: Date.now() + LEASE_MS })
      .where("position", "in", free.limit(most))
      .where("run_id", "is", null)
      .where("lease_owner", "is", null)
      .returning("position")
      .execute();
    const lostRace = rows.length === 0 && (await free.limit(1).executeTakeFirst());
    return lostRace ? claim(most) : rows.map(({ position }) => position).sort((a, b) => a - b);
  }

  return {
    claim,

    finish(trial) {
      gathering ??= {
        trials: [],
        committed: new Promise(setImmediate).then(() => {
          const trials = gathering?.trials ?? [];
          gathering = undefined;
          return commit(trials);
        }),
      };
      gathering.trials.push(trial);
      return gathering.committed;
    },

    async release() {
      await update(db).set(UNCLAIMED).where("lease_owner", "=", owner).execute();
    },
  };
}
