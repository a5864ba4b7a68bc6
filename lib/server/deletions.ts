import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { RunChoice } from "@/lib/domain/run";
import { sweepBlobs } from "@/lib/store/blobs/sweep-blobs";
import type { Database } from "@/lib/store/database/tables";
import { chosenRuns, withDependents } from "@/lib/store/runs/chosen-runs";
import { deleteRuns } from "@/lib/store/runs/delete-runs";
import { InputError } from "@/lib/utils/errors";
import type { Runner } from "./runs/runner";

/** Everything that is removed when some runs are deleted. */
export const Deletion = z.object({
  runs: z.number(),
  /** How many of them are follow-ups and forks that were not chosen, but need a chosen run. */
  dependents: z.number(),
  links: z.number(),
  live: z.number(),
});
type Deletion = z.infer<typeof Deletion>;

export type Deletions = {
  preview: (projectId: string, choice: RunChoice) => Promise<Deletion>;
  /** `agreed` is the number of runs in the preview. If there are more by now, none is deleted. */
  remove: (projectId: string, choice: RunChoice, agreed: number) => Promise<number>;
  close: () => Promise<void>;
};

/** In a large project the cleanup of unused data continues in the background after this time. */
const SWEEP_WAIT_MS = 1_000;

export function createDeletions(db: Database, runner: Pick<Runner, "stop">): Deletions {
  const closing = new AbortController();
  let sweeps = Promise.resolve();

  async function plan(projectId: string, choice: RunChoice) {
    const chosen = await chosenRuns(db, projectId, choice);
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
      if (runIds.length > agreed) {
        throw new InputError(
          "More runs would be deleted now than the number that you confirmed, so none was deleted. Check the new number and try again.",
        );
      }
      await Promise.all(live.map((runId) => runner.stop(runId)));
      await deleteRuns(db, runIds);
      sweeps = sweeps
        .then(() => sweepBlobs(db, projectId, closing.signal))
        .catch((error) => {
          // The project's next cleanup removes what this one left.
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
