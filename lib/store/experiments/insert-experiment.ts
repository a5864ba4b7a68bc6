import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { Grade } from "@/lib/domain/experiment-results";
import { stringifyJson } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import type { Database, Tables } from "../database/tables";

/** What never changes. `toolTokens` is by arm. */
export type Snapshot = { design: ExperimentDesign; toolTokens: number[] };
export type StoredTrial = { position: number; runId: string; grade: Grade };

export type NewExperiment = Snapshot & {
  id: string;
  projectId: string;
  /** Every trial's position, in the order in which they are to run. */
  schedule: number[];
  /** The one process that may run it. Left out, any may. */
  pinnedTo?: string;
  /** Trials that have run already. Their runs move to this experiment. */
  taken?: StoredTrial[];
};

/** Stores an experiment with a row for each of its trials, and gives its id. */
export async function insertExperiment(
  db: Database,
  { id, projectId, design, toolTokens, schedule, pinnedTo, taken = [] }: NewExperiment,
): Promise<string> {
  const { name, kind, budget } = design.plan;
  const row: Tables["experiments"] = {
    id,
    project_id: projectId,
    created_at: Date.now(),
    name: stringifyJson(name),
    kind,
    status: "running",
    reason: null,
    budget: stringifyJson(budget),
    model_calls: 0,
    cost_usd: 0,
    pinned_to: pinnedTo ?? null,
    snapshot: stringifyJson({ design, toolTokens }),
  };
  const graded = new Map(taken.map((trial) => [trial.position, trial]));
  const trialRows = schedule.map((position, order) => {
    const trial = graded.get(position);
    const result = trial && {
      run_id: trial.runId,
      grade: stringifyJson(trial.grade),
      outage: 0 as const,
    };
    return { experiment_id: id, position, run_order: order, ...result };
  });
  await db.transaction().execute(async (tx) => {
    await tx.insertInto("experiments").values(row).execute();
    for (const some of chunks(trialRows)) await tx.insertInto("trials").values(some).execute();
    for (const some of chunks(taken)) {
      const runIds = some.map(({ runId }) => runId);
      await tx.updateTable("runs").set({ experiment_id: id }).where("id", "in", runIds).execute();
    }
  });
  return id;
}
