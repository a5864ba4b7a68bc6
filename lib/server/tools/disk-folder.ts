import { readdir, stat } from "node:fs/promises";
import { join, parse, relative, resolve, sep } from "node:path";
import type { Folder, FolderEntry } from "@/lib/sources/folder/folder";
import { readSavedText } from "./read-saved-text";

export type OnDisk = {
  folder: Folder;
  /** The given path, as `folder` knows it. */
  start: string;
  /** The absolute path of one of `folder`'s. */
  toDisk: (path: string) => string;
};

async function listOnDisk(path: string): Promise<FolderEntry[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  const listed = entries.map(async (entry) => {
    const { name } = entry;
    const isLink = entry.isSymbolicLink();
    const target = isLink ? await stat(join(path, name)).catch(() => undefined) : entry;
    const isFolder = target?.isDirectory();
    return isFolder || target?.isFile() ? [{ name, isFolder: !!isFolder, isLink }] : [];
  });
  return (await Promise.all(listed)).flat();
}

/** The whole disk that a path is on, since its imports and ignore files may lie above it. */
export function onDisk(path: string): OnDisk {
  const { root } = parse(resolve(path));
  const toDisk = (inner: string): string => join(root, inner);
  const start = relative(root, resolve(path)).replaceAll(sep, "/");
  return {
    folder: {
      list: (inner) => listOnDisk(toDisk(inner)),
      // An error names the given file as the user did.
      read: (inner, limit) => readSavedText(inner === start ? path : toDisk(inner), limit),
    },
    start,
    toDisk,
  };
}
