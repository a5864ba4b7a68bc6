import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ProjectStore } from "@/lib/store/project-store";

const handleOfFolder = (folder: string): string => `folder ${realpathSync(folder)}`;

/** What a project's tools are known by from one command to the next: their file, or their folder and group. */
export function toolsKey(path: string, source?: Source): string {
  return source?.group ? `${resolve(path)}#${source.group.name}` : resolve(path);
}

/** The id of the one project in which the commands that run in this folder meet. It is made if needed. */
export function projectOfFolder(
  projects: Pick<ProjectStore, "ensure">,
  folder: string = process.cwd(),
): Promise<string> {
  const path = realpathSync(folder);
  return projects.ensure(handleOfFolder(path), newProject({ name: basename(path) || path }));
}

/** As `projectOfFolder`, but it makes no project. */
export function findProjectOfFolder(
  projects: Pick<ProjectStore, "withHandle">,
  folder: string = process.cwd(),
): Promise<string | undefined> {
  return projects.withHandle(handleOfFolder(folder));
}

/**
 * The project for a file of tools, which stays the same from whichever folder the file is named.
 * The first file that is used in a folder gets the folder's project, and any other gets its own,
 * because a project follows only one file. An existing project is not changed.
 */
export async function projectOfFile(
  projects: Pick<ProjectStore, "ensure" | "withHandle" | "withToolFile" | "setToolFile">,
  path: string,
  initial: Project,
  folder: string = process.cwd(),
): Promise<string> {
  const ownHandle = `file ${path}`;
  const known = (await projects.withHandle(ownHandle)) ?? (await projects.withToolFile(path));
  if (known) return known;
  const shared = await projects.ensure(handleOfFolder(folder), initial);
  await projects.setToolFile(shared, path);
  return (await projects.withToolFile(path)) ?? projects.ensure(ownHandle, initial);
}
