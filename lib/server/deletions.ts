import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { Deletion, RunChoice } from "@/lib/domain/insights";
import { sweepBlobs } from "@/lib/store/blobs/sweep-blobs";
import type { Database } from "@/lib/store/database/tables";
import { chosenRuns, withDependents } from "@/lib/store/runs/chosen-runs";
import { deleteRuns } from "@/lib/store/runs/delete-runs";
import { InputError } from "@/lib/utils/errors";
import { checkInput } from "./check-input";
import type { Runner } from "./runs/runner";

export type Deletions = {
  preview: (projectId: string, choice: RunChoice) => Promise<Deletion>;
  /** `agreed` is the number of runs in the preview. If more would go by now, none does. */
  remove: (projectId: string, choice: RunChoice, agreed: number) => Promise<number>;
  close: () => Promise<void>;
};

export const Choice = z.union([z.literal("all"), z.array(z.string().regex(/^\w+$/))]);

/** In a large project the sweep goes on after this, with nobody waiting for it. */
const SWEEP_WAIT_MS = 1_000;

export function createDeletions(db: Database, runner: Pick<Runner, "stop">): Deletions {
  const closing = new AbortController();
  let sweeps = Promise.resolve();

  async function plan(projectId: string, choice: RunChoice) {
    const chosen = await chosenRuns(
      db,
      projectId,
      checkInput(Choice, choice, "The choice of runs"),
    );
    return { chosen, ...(await withDependents(db, projectId, chosen)) };
  }

  return {
    async preview(projectId, choice) {
      const { chosen, runIds, links, live } = await plan(projectId, choice);
      return {
        runs: runIds.length,
        dependents: runIds.length - chosen.length,
        links,
        live: live.length,
      };
    },

    async remove(projectId, choice, agreed) {
      const { runIds, live } = await plan(projectId, choice);
      if (!(runIds.length <= agreed)) {
        throw new InputError(
          "More runs would go than you agreed to, so none was deleted. Try again.",
        );
      }
      await Promise.all(live.map((runId) => runner.stop(runId)));
      await deleteRuns(db, runIds);
      sweeps = sweeps
        .then(() => sweepBlobs(db, projectId, closing.signal))
        .catch((error) => {
          // The project's next sweep takes what this one left.
          if (!closing.signal.aborted) console.error(error);
        });
      await Promise.race([sweeps, setTimeout(SWEEP_WAIT_MS, undefined, { ref: false })]);
      return runIds.length;
    },

    close() {
      closing.abort();
      return sweeps;
    },
  };
}
