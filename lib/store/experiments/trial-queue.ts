import type { Budget, ExperimentStatus, Spending } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "../database/tables";
import { LEASE_MS } from "../runs/commit";
import { batched } from "./batched";

/** What all the processes that share an experiment have spent, and whether they may go on. */
export type ExperimentState = Spending & { status: ExperimentStatus; budget: Budget };

type Finished = { position: number; runId: string; grade?: Grade };

/** Lets one process claim and finish the trials of one experiment. */
export type TrialQueue = {
  /** The positions of trials that nobody else will run, in the order of the schedule. */
  claim: (most: number) => Promise<number[]>;
  /** Resolves once it is committed. A result counts only while the claim is still ours. */
  finish: (trial: Finished) => Promise<ExperimentState>;
  /** Gives back every claim. */
  release: () => Promise<void>;
};

const UNCLAIMED = { lease_owner: null, lease_until: null };
export const STATE_COLUMNS = ["status", "budget", "model_calls", "cost_usd"] as const;

export function stateOf(
  row: Pick<Tables["experiments"], (typeof STATE_COLUMNS)[number]>,
): ExperimentState {
  const { status, model_calls: modelCalls, cost_usd: costUsd } = row;
  return { status, budget: parseJsonOrThrow(row.budget), modelCalls, costUsd };
}

export function createTrialQueue(db: Database, experimentId: string, owner: string): TrialQueue {
  const update = (on: Database) =>
    on.updateTable("trials").where("experiment_id", "=", experimentId);

  const commit = (trials: Finished[]): Promise<ExperimentState[]> =>
    db.transaction().execute(async (tx) => {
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
      const row = await tx
        .selectFrom("experiments")
        .select(STATE_COLUMNS)
        .where("id", "=", experimentId)
        .executeTakeFirstOrThrow(() => new Error("The experiment was deleted."));
      const state = stateOf(row);
      return trials.map(() => state);
    });

  const free = db
    .selectFrom("trials")
    .select("position")
    .where("experiment_id", "=", experimentId)
    .where("run_id", "is", null)
    .where("lease_owner", "is", null)
    .orderBy("run_order")
    .orderBy("position");

  async function claim(most: number): Promise<number[]> {
    // The conditions are repeated because, after a concurrent update, PostgreSQL rechecks only the
    // outer ones.
    const rows = await update(db)
      .set({ lease_owner: owner, lease_until: Date.now() + LEASE_MS })
      .where("position", "in", free.limit(most))
      .where("run_id", "is", null)
      .where("lease_owner", "is", null)
      .returning(["position", "run_order"])
      .execute();
    const lostRace = rows.length === 0 && (await free.limit(1).executeTakeFirst());
    if (lostRace) return claim(most);
    return rows
      .sort((a, b) => (a.run_order ?? a.position) - (b.run_order ?? b.position))
      .map(({ position }) => position);
  }

  return {
    claim,

    finish: batched(commit),

    async release() {
      await update(db).set(UNCLAIMED).where("lease_owner", "=", owner).execute();
    },
  };
}
