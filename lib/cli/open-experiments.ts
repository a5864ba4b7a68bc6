import { resolve } from "node:path";
import type { PlanInput } from "@/lib/domain/experiment";
import type { Project } from "@/lib/domain/project";
import { readLocalConfig } from "@/lib/server/config";
import { createExperiments, type Experiments } from "@/lib/server/experiments/experiments";
import type { WorkerParts } from "@/lib/server/experiments/worker";
import { newLeaseOwner } from "@/lib/server/runs/recovery";
import { openDatabase } from "@/lib/store/database/database";
import type { Database } from "@/lib/store/database/tables";
import { createExperimentStore } from "@/lib/store/experiments/experiment-store";
import { createProjectStore } from "@/lib/store/project-store";
import { createRunWriter } from "@/lib/store/runs/run-writer";
import type { CaseFlags } from "./flags/case-flags";
import { keyFromFlags, keyringFromFlags } from "./flags/read-flags";
import type { GuardFlags, ModelFlags } from "./flags/run-flags";

export function planFromFlags(flags: CaseFlags & GuardFlags): Omit<PlanInput, "name" | "arms"> {
  const { firstStep, keepOrder, concurrency, repeats, allowWrites, seed } = flags;
  const budget = { usd: flags.budget, modelCalls: flags.maxModelCalls };
  return { firstStep, keepOrder, concurrency, repeats, allowWrites, seed, budget };
}

/**
 * Experiments for a command, stored where the web app finds them: under a project that is named
 * after the file at `path`. They run `project`, and never change one that is stored.
 */
export async function openExperiments(
  path: string,
  flags: ModelFlags,
  {
    project,
    ...parts
  }: { project: Project } & Omit<WorkerParts, "store" | "projects" | "runs" | "keyring">,
): Promise<{
  experiments: Experiments;
  projectId: string;
  db: Database;
  owner: string;
  close: () => Promise<void>;
}> {
  // A key that is missing should be said before anything is stored.
  keyFromFlags(flags, project.model);
  const db = await openDatabase(readLocalConfig().dataDir);
  const projects = createProjectStore(db);
  const name = resolve(path);
  const stored =
    (await projects.list()).find((each) => each.name === name) ??
    (await projects.create({ ...project, name }));
  const owner = newLeaseOwner();
  const writer = createRunWriter(db, owner, () => {});
  const experiments = createExperiments({
    ...parts,
    store: createExperimentStore(db),
    projects: { require: async () => project },
    runs: { owner, openLog: writer.open },
    keyring: keyringFromFlags(flags),
    isPinned: true,
  });
  return {
    experiments,
    projectId: stored.id,
    db,
    owner,
    async close() {
      await experiments.close();
      await writer.close();
      await db.destroy();
    },
  };
}
