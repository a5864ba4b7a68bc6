import type { Project } from "@/lib/domain/project";
import { projectOfFile } from "@/lib/server/projects/folder-project";
import { hashOf } from "@/lib/server/projects/follow-file";
import type { Projects } from "@/lib/server/projects/projects";

/**
 * The project that stores a command's trials. If there is none, it is made from `initial`, whose name
 * is the path of the command's file. A file of cases that bring their own tools has its own project.
 */
export async function projectOfTrials(
  projects: Projects,
  initial: Project,
  isFileOfTools: boolean,
): Promise<string> {
  const named = (await projects.list()).find(({ name }) => name === initial.name);
  if (named) return named.id;
  if (!isFileOfTools) return (await projects.create(initial)).id;
  const id = await projectOfFile(projects, initial.name, initial);
  // By this, `serve` later knows that the project's copy of the file holds no edits of the user.
  const [source] = initial.sources;
  const stored = (await projects.get(id))?.project.sources.find((each) => each.id === source?.id);
  if (hashOf(stored) === hashOf(source) && stored) await projects.setFileHash(id, hashOf(source));
  return id;
}
