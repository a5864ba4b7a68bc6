import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { newProject } from "@/lib/domain/new-project";
import type { ProjectStore } from "@/lib/store/project-store";

/** The id of the one project in which the commands that run in this folder meet. It is made if needed. */
export function projectOfFolder(
  projects: Pick<ProjectStore, "ensure">,
  folder: string = process.cwd(),
): Promise<string> {
  const path = realpathSync(folder);
  return projects.ensure(`folder ${path}`, newProject({ name: basename(path) || path }));
}

/** As `projectOfFolder`, but it makes no project. */
export function findProjectOfFolder(
  projects: Pick<ProjectStore, "withHandle">,
  folder: string = process.cwd(),
): Promise<string | undefined> {
  return projects.withHandle(`folder ${realpathSync(folder)}`);
}
