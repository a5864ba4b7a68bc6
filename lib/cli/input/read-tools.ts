import { statSync } from "node:fs";
import { relative, sep } from "node:path";
import { entryIn } from "@/lib/native/entry-files";
import type { DiskSource } from "@/lib/server/projects/follow-file";
import { type OnDisk, onDisk } from "@/lib/server/tools/disk-folder";
import { joinPaths } from "@/lib/sources/folder/folder";
import { type PlacedSource, readToolsFile } from "@/lib/sources/folder/read-modules";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { wantsNative } from "../flags/native-flag";
import { showSearchProgress } from "../output/search-progress";
import { plain } from "../output/terminal";

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** With `--native`, a folder may say itself which one file to run. */
export function entryOf(path: string): string {
  return (wantsNative() && isFolder(path) && entryIn(path)) || path;
}

const warned = new Set<string>();

/** A followed file is read again and again, and its warnings are printed once. */
export function warnOnce(warnings: string[]): void {
  for (const warning of warnings) {
    if (!warned.has(warning)) console.error(plain(`warning: ${warning}`));
    warned.add(warning);
  }
}

async function readGroups(path: string, { folder, start }: OnDisk): Promise<PlacedSource[]> {
  const { findTools } = await import("@/lib/sources/folder/find-tools");
  const { groupTools } = await import("@/lib/sources/folder/group-tools");
  const progress = showSearchProgress();
  const { groups, warnings, searched } = await findTools(
    folder,
    start,
    (read) => groupTools(read, progress.stage("Reading the files that may have tools")),
    progress.stage("Searching files"),
  ).finally(progress.clear);
  if (groups.length === 0) {
    const reason = `Whetstone read no tools in ${path}, of ${plural(searched, "file")} searched.`;
    const advice = "Tests and ignored files are left out. If you know the file, name it.";
    throw new InputError([reason, ...(warnings.length > 0 ? warnings : [advice])].join("\n"));
  }
  warnOnce(warnings);
  return groups;
}

/**
 * What TOOLS holds: for a folder, a source for each group of tools; for a file, one source, with the
 * file first and then the files that it imports. `tree` may be another than the disk, such as a Git revision.
 */
export async function readSources(given: string, whole = onDisk(given)): Promise<DiskSource[]> {
  const path = entryOf(given);
  const tree = {
    ...whole,
    start: joinPaths(whole.start, relative(given, path).replaceAll(sep, "/")),
  };
  const { folder, start, toDisk } = tree;
  const onto = ({ root, source }: PlacedSource): DiskSource => ({ root: toDisk(root), source });
  if (isFolder(path)) return (await readGroups(path, tree)).map(onto);
  const { warnings, ...placed } = await readToolsFile(folder, start);
  warnOnce(warnings);
  return [onto(placed)];
}

/** A file, or the group of that name in a folder, as it is on disk now. */
export async function readFromDisk(path: string, group?: string): Promise<DiskSource> {
  const found = (await readSources(path)).find(({ source }) => source.group?.name === group);
  if (found) return found;
  throw new InputError(`${path} no longer has the tools of "${group}".`);
}
