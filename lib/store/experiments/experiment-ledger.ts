import type { Spending } from "@/lib/domain/experiment";
import { addEntry, type BudgetLimit, type Ledger, ledgerOf } from "@/lib/domain/ledger";
import type { Database } from "../database/tables";
import { batched } from "./batched";
import { STATE_COLUMNS, stateOf } from "./trial-queue";

/** The spending of one experiment, in its row, which all the processes that run it share. */
export function createExperimentLedger(db: Database, id: string): Ledger {
  const commit = (entries: Spending[]): Promise<(BudgetLimit | undefined)[]> =>
    db.transaction().execute(async (tx) => {
      const row = tx.updateTable("experiments").where("id", "=", id);
      // An update that changes nothing locks the row, in SQLite and in PostgreSQL alike.
      const locked = await row
        .set((column) => ({ model_calls: column.ref("model_calls") }))
        .returning(STATE_COLUMNS)
        .executeTakeFirstOrThrow(() => new Error("The experiment was deleted."));
      const { budget, ...spent } = stateOf(locked);
      const limits = entries.map((entry) => addEntry(budget, spent, entry));
      await row.set({ model_calls: spent.modelCalls, cost_usd: spent.costUsd }).execute();
      return limits;
    });
  return ledgerOf(batched(commit));
}
