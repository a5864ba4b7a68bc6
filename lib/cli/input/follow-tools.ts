import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import { toolsKey } from "@/lib/server/projects/folder-project";
import { type DiskSource, type Follower, followFile } from "@/lib/server/projects/follow-file";
import type { Whetstone } from "@/lib/server/whetstone";
import { mainFirst } from "@/lib/sources/folder/group-problems";
import { InputError, isInputError } from "@/lib/utils/errors";
import { resultOf } from "@/lib/utils/result";
import { wantsNative } from "../flags/native-flag";
import { plain } from "../output/terminal";
import { type GroupFlags, onlyGroup } from "./choose-group";
import { isOutdated, loadNatively } from "./load-natively";
import { type LoadedGroup, loadGroups } from "./load-tools";
import { entryOf, isFolder, readFromDisk } from "./read-tools";
import { withFolder } from "./repository";

const RELOAD_MS = 250;

async function readFollowed(path: string): Promise<DiskSource> {
  const read = await readFromDisk(path);
  const text = read.source.files[0]?.text ?? "";
  // Such a file has no tools to edit, and a list of servers may contain secrets.
  if (looksLikeServers(text) || looksLikeOpenApi(text)) {
    throw new InputError(
      `${path} describes servers or an API, which a project cannot follow. Serve without it, and drop it on the workbench.`,
    );
  }
  return read;
}

async function hasChanged({ root, source }: DiskSource): Promise<boolean> {
  const texts = await Promise.all(
    source.files.map(({ path }) => readFile(join(root, path), "utf8").catch(() => undefined)),
  );
  return source.files.some(({ text }, at) => text !== texts[at]);
}

/** A page checks every second, so the folder is searched again only when a file of the group has changed. */
function groupReader(path: string, first: DiskSource): () => Promise<DiskSource> {
  let latest = first;
  return async () => {
    if (await hasChanged(latest)) latest = await readFromDisk(path, first.source.group?.name);
    return latest;
  };
}

async function follow(
  { projects, followers, api, sandbox }: Whetstone,
  key: string,
  readSource: () => Promise<DiskSource>,
  projectId?: string,
): Promise<Follower> {
  let latest: DiskSource | undefined;
  async function read(): Promise<DiskSource> {
    latest = await loadNatively(await readSource(), sandbox);
    return { ...latest, source: withFolder(latest) };
  }
  const follower = await followFile(
    projects,
    key,
    read,
    async (project) => (await api.tools.analyze(project)).tools,
    projectId,
  );
  followers.set(follower.projectId, follower);
  // Scripts that start runs must get the saved code too, and they have no page that checks for it.
  async function reloadOnSave(): Promise<void> {
    if (latest && isOutdated(latest)) await resultOf(follower.check());
    setTimeout(reloadOnSave, RELOAD_MS).unref();
  }
  if (wantsNative()) void reloadOnSave();
  return follower;
}

/** Gives each group a project, and returns them with the largest agent or server first. */
async function followGroups(
  whetstone: Whetstone,
  path: string,
  found: LoadedGroup[],
  projectId?: string,
): Promise<LoadedGroup[]> {
  const groups = mainFirst(found, ({ disk }) => disk.source);
  const choices: Follower["groups"] = [];
  for (const { disk, tools } of groups) {
    const key = toolsKey(path, disk.source);
    const follower = await follow(whetstone, key, groupReader(path, disk), projectId);
    follower.groups = choices;
    const name = disk.source.group?.name ?? "";
    choices.push({ projectId: follower.projectId, name, tools: tools.length });
  }
  // The first page opens the project that was saved last.
  const first = choices[0] && (await whetstone.projects.get(choices[0].projectId));
  if (first) await whetstone.projects.save(first.id, first.revision, first.project);
  return groups;
}

/**
 * Makes a project follow the changes of TOOLS. In a folder each group gets its own, unless one project
 * is given. Returns the groups.
 */
export async function followTools(
  whetstone: Whetstone,
  path: string,
  projectId?: string,
  flags: GroupFlags = {},
): Promise<LoadedGroup[]> {
  if (!isFolder(entryOf(path))) {
    await follow(whetstone, toolsKey(path), () => readFollowed(path), projectId);
    return [];
  }
  const groups = await loadGroups(path, whetstone.sandbox, flags);
  return followGroups(whetstone, path, projectId ? [onlyGroup(groups, path)] : groups, projectId);
}

/**
 * Follows the tools that an earlier command gave the project, if there are any. Otherwise the project's
 * old copy of those tools would hide the ones that a watched agent sends now.
 */
export async function followEarlierTools(whetstone: Whetstone, projectId: string): Promise<void> {
  const key = await whetstone.projects.toolFileOf(projectId);
  if (key === undefined) return;
  const sources = (await whetstone.projects.get(projectId))?.project.sources ?? [];
  const group = sources.find((one) => one.group && key.endsWith(`#${one.group.name}`))?.group?.name;
  const path = group === undefined ? key : key.slice(0, -`#${group}`.length);
  try {
    await followTools(whetstone, path, projectId, { group });
  } catch (error) {
    if (!isInputError(error)) throw error;
    console.error(
      plain(`warning: The project's copy of ${path} may be out of date. ${error.message}`),
    );
  }
}
