import type { RunSummary } from "@/lib/domain/run";
import { readLocalConfig } from "@/lib/server/config";
import { findProjectOfFolder } from "@/lib/server/projects/folder-project";
import { openDatabase } from "@/lib/store/database/database";
import { createProjectStore, type ProjectStore } from "@/lib/store/project-store";
import { createRunStore } from "@/lib/store/runs/run-store";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { oneLine, paint } from "../output/terminal";

type RunsFlags = { limit?: number; json?: boolean };

const SHOWN_BY_DEFAULT = 20;

async function chooseProject(projects: ProjectStore): Promise<string | undefined> {
  const own = await findProjectOfFolder(projects);
  if (own) return own;
  const [latest] = await projects.list();
  if (latest)
    console.error(
      oneLine(`This folder has no project, so these are the runs of "${latest.name}".`),
    );
  return latest?.id;
}

function lineOf({ id, startedAt, status, calls, failedCalls, prompt, title }: RunSummary): string {
  // Swedish dates are written as in ISO 8601, in local time.
  const time = new Date(startedAt).toLocaleString("sv").slice(0, 16);
  const counts = plural(calls, "call") + (failedCalls > 0 ? `, ${failedCalls} failed` : "");
  return [
    paint("cyan", id),
    paint("dim", time),
    paint(status === "completed" ? "green" : "yellow", status.padEnd(11)),
    paint(failedCalls > 0 ? "red" : "dim", counts.padEnd(18)),
    oneLine(prompt, 60),
    ...(title ? [paint("dim", oneLine(title, 60))] : []),
  ].join("  ");
}

export async function runsCommand({ json, limit }: RunsFlags): Promise<void> {
  const db = await openDatabase(readLocalConfig().dataDir);
  try {
    const projectId = await chooseProject(createProjectStore(db));
    const { runs, more } = await createRunStore(db).list(projectId ?? "", {
      limit: limit ?? (json ? 2 ** 31 : SHOWN_BY_DEFAULT),
    });
    if (json) return console.log(stringifyJson(runs, 2));
    console.log(
      runs.map(lineOf).join("\n") || "No runs yet. To record some: whetstone watch -- COMMAND",
    );
    if (more) console.log(paint("dim", "There are older runs. Raise --limit to see them."));
  } finally {
    await db.destroy();
  }
}
