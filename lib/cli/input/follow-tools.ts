import { resolve } from "node:path";
import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import { type DiskSource, followFile } from "@/lib/server/projects/follow-file";
import type { Whetstone } from "@/lib/server/whetstone";
import { InputError, isInputError } from "@/lib/utils/errors";
import { plain } from "../output/terminal";
import { readFromDisk } from "./read-tools";
import { withFolder } from "./repository";

async function readFollowed(path: string): Promise<DiskSource> {
  const read = await readFromDisk(path);
  const text = read.source.files[0]?.text ?? "";
  // Such a file has no tools to edit, and a list of servers may contain secrets.
  if (looksLikeServers(text) || looksLikeOpenApi(text)) {
    throw new InputError(
      `${path} describes servers or an API, which a project cannot follow. Serve without it, and drop it on the workbench.`,
    );
  }
  return { ...read, source: withFolder(read) };
}

/** Makes a project follow the changes of a file of tools. */
export async function followTools(
  { projects, followers, api }: Whetstone,
  path: string,
  projectId?: string,
): Promise<void> {
  const follower = await followFile(
    projects,
    resolve(path),
    () => readFollowed(path),
    async (project) => (await api.tools.analyze(project)).tools,
    projectId,
  );
  followers.set(follower.projectId, follower);
}

/**
 * Follows the file that an earlier command gave the project, if there is one. Otherwise the project's
 * old copy of those tools would hide the ones that a watched agent sends now.
 */
export async function followEarlierTools(whetstone: Whetstone, projectId: string): Promise<void> {
  const path = await whetstone.projects.toolFileOf(projectId);
  if (path === undefined) return;
  try {
    await followTools(whetstone, path, projectId);
  } catch (error) {
    if (!isInputError(error)) throw error;
    console.error(
      plain(`warning: The project's copy of ${path} may be out of date. ${error.message}`),
    );
  }
}
