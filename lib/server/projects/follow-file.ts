import { hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import type { FollowedFile } from "@/lib/domain/followed-file";
import { newProject } from "@/lib/domain/new-project";
import type { Project, StoredProject } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { renamesBetween, toolsNotIn, withSourceRenames } from "@/lib/schema/source-renames";
import { InputError, messageOf } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { projectOfFile } from "./folder-project";
import type { Projects } from "./projects";

/** A file and those that it imports, whose paths start at `root`. */
export type DiskSource = { root: string; source: Source };

export type Follower = {
  projectId: string;
  /** In a folder: the projects of all its groups. */
  groups?: FollowedFile["groups"];
  /** Loads a change on disk, unless that would overwrite one in the project. */
  check: () => Promise<FollowedFile>;
  /** Loads the files as they are on disk. */
  load: () => Promise<void>;
  /** Without `overwrite`, it refuses if the files have changed too. */
  write: (overwrite: boolean) => Promise<void>;
  /** Writes what goes to the disk without being asked: the cases, if their file is followed. */
  afterSave?: () => Promise<void>;
};

export const hashOf = (source?: Source): string =>
  hash("sha256", stringifyJson(source?.files ?? []));

async function writeChanged({ root, source }: DiskSource, { files }: Source): Promise<void> {
  const onDisk = new Map(source.files.map(({ path, text }) => [path, text]));
  // Paths come from the browser, so only those that were read from the disk are written.
  const unread = files.find(({ path }) => !onDisk.has(path));
  if (unread) {
    throw new InputError(
      `${unread.path} is not one of the files that were read from ${root}, so nothing was written. Create it there and import it, or remove it here.`,
    );
  }
  for (const { path, text } of files.filter((file) => file.text !== onDisk.get(file.path))) {
    const file = join(root, path);
    try {
      await writeFile(file, text);
    } catch (error) {
      throw new InputError(`Cannot write ${file}: ${messageOf(error)}.`);
    }
  }
}

/** Keeps one project for a file, from one start to the next. */
export async function followFile(
  projects: Projects,
  path: string,
  read: () => Promise<DiskSource>,
  toolsOf: (project: Project) => Promise<ToolSpec[]>,
  /** The project to add the file to. Left out, `projectOfFile` chooses. */
  givenProjectId?: string,
): Promise<Follower> {
  const { source: first } = await read();
  const { group } = first;
  const name = basename(group ? path.slice(0, -`#${group.name}`.length) : path);
  const initial = newProject({
    name: group?.name ?? name,
    sources: [first],
    system: group?.system ?? "",
  });
  const projectId = givenProjectId ?? (await projectOfFile(projects, path, initial));
  if (givenProjectId) await projects.setToolFile(givenProjectId, path);
  const oneAtATime = pLimit(1);
  const sourceOf = ({ sources }: Project) => sources.find(({ id }) => id === first.id);

  async function current(): Promise<StoredProject> {
    const stored = await projects.get(projectId);
    if (!stored) throw new InputError("This project has been deleted.");
    return stored;
  }

  /** Returns the revision. If the project was saved meanwhile, it changes nothing, and the next check compares again. */
  async function take({ revision, project }: StoredProject, disk: Source): Promise<number> {
    const taken = { ...sourceOf(project), ...disk, native: disk.native };
    const sources = [taken, ...project.sources.filter(({ id }) => id !== disk.id)];
    const [before, after] = await Promise.all([toolsOf(project), toolsOf({ ...project, sources })]);
    const renames = renamesBetween(toolsNotIn(before, after), toolsNotIn(after, before));
    // The prompt follows the code too, until the user writes another.
    const isFoundPrompt = project.system === (sourceOf(project)?.group?.system ?? "");
    const system = isFoundPrompt ? (disk.group?.system ?? "") : project.system;
    const followed = withSourceRenames({ ...project, sources, system }, renames);
    if (!(await projects.save(projectId, revision, followed)).saved) return revision;
    await projects.setFileHash(projectId, hashOf(disk));
    return revision + 1;
  }

  async function compare(stored: StoredProject, disk: Source): Promise<FollowedFile> {
    const [here, there] = [hashOf(sourceOf(stored.project)), hashOf(disk)];
    const shared = await projects.fileHash(projectId);
    const { revision } = stored;
    if (here === there && sourceOf(stored.project)?.native === disk.native) {
      if (shared !== there) await projects.setFileHash(projectId, there);
      return { name, state: "same", revision };
    }
    if (here === shared || here === there)
      return { name, state: "same", revision: await take(stored, disk) };
    return { name, state: there === shared ? "edited" : "diverged", revision };
  }

  const opened = await current();
  // Where the repository is, and whether `--native` is given, may differ from the last start.
  const placed = opened.project.sources.map((one) =>
    one.id === first.id ? { ...one, folder: first.folder, native: first.native } : one,
  );
  // Saving makes it the latest project, which is the one that the first page opens.
  await projects.save(projectId, opened.revision, { ...opened.project, sources: placed });
  const isNewToProject =
    !sourceOf(opened.project) && (givenProjectId || !(await projects.fileHash(projectId)));
  await (isNewToProject ? take : compare)(await current(), first);

  return {
    projectId,

    check: () =>
      oneAtATime(async () => {
        const stored = await current();
        return read().then(
          ({ source }) => compare(stored, source),
          (error) => ({ name, state: "same", revision: stored.revision, error: messageOf(error) }),
        );
      }),

    load: () => oneAtATime(async () => void (await take(await current(), (await read()).source))),

    write: (overwrite) =>
      oneAtATime(async () => {
        const [stored, disk] = [await current(), await read()];
        const { state } = await compare(stored, disk.source);
        if (state === "same") return;
        if (state === "diverged" && !overwrite) {
          throw new InputError(`${name} has changed on disk, so nothing was written.`);
        }
        const source = sourceOf(stored.project);
        if (!source) throw new InputError(`The project no longer has ${name}. Load it again.`);
        await writeChanged(disk, source);
        await projects.setFileHash(projectId, hashOf(source));
        // Now that it is on disk, the code may run in Node.
        if (source.native) await compare(await current(), (await read()).source);
      }),
  };
}
