import { sweepBlobs } from "../blobs/sweep-blobs";
import type { Database } from "../database/tables";
import { deleteRuns } from "../runs/delete-runs";

/**
 * Deletes an experiment and its runs. A run that has a share link or a follow-up is kept as an
 * ordinary run.
 */
export async function deleteExperiment(db: Database, id: string): Promise<void> {
  const experiment = db.selectFrom("experiments").select("project_id").where("id", "=", id);
  const projectId = (await experiment.executeTakeFirst())?.project_id;
  if (projectId === undefined) return;
  const inProject = db.selectFrom("runs").where("project_id", "=", projectId);
  const runs = inProject.select("id").where("experiment_id", "=", id);
  const continued = inProject
    .select("parent_id")
    .where("experiment_id", "is", null)
    .$castTo<{ parent_id: string }>();
  const linked = db.selectFrom("shares").select("run_id").$castTo<{ run_id: string }>();
  const kept = runs.where((run) => run.or([run("id", "in", linked), run("id", "in", continued)]));
  await db.updateTable("runs").set({ experiment_id: null }).where("id", "in", kept).execute();
  await deleteRuns(
    db,
    (await runs.execute()).map((run) => run.id),
  );
  await db.transaction().execute(async (tx) => {
    await tx.deleteFrom("shares").where("experiment_id", "=", id).execute();
    await tx.deleteFrom("trials").where("experiment_id", "=", id).execute();
    await tx.deleteFrom("experiments").where("id", "=", id).execute();
  });
  await sweepBlobs(db, projectId);
}
