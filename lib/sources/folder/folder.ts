import { getOrInsert } from "@/lib/utils/collections";

export type FolderEntry = { name: string; isFolder: boolean; isLink?: boolean };

/**
 * A tree of files: a disk, a Git revision, or what a browser was given. Paths use `/` and start at
 * the tree's root, which is "".
 */
export type Folder = {
  /** Empty if there is no such folder. */
  list: (path: string) => Promise<FolderEntry[]>;
  /** Throws an `InputError` that names the file and the cause. */
  read: (path: string, limitBytes: number) => Promise<string>;
};

/** For a tree whose paths are all known, as `git ls-tree -r` gives them. */
export function folderOf(paths: string[], read: Folder["read"]): Folder {
  const folders = new Map<string, Map<string, FolderEntry>>();
  for (const path of paths) {
    for (let at = path; at !== ""; at = parentOf(at)) {
      const name = baseNameOf(at);
      getOrInsert(folders, parentOf(at), () => new Map()).set(name, {
        name,
        isFolder: at !== path,
      });
    }
  }
  return { list: async (path) => [...(folders.get(path)?.values() ?? [])], read };
}

/** The same tree, which lists each folder only once. */
export function withKeptListings(folder: Folder): Folder {
  const listings = new Map<string, Promise<FolderEntry[]>>();
  return { ...folder, list: (path) => getOrInsert(listings, path, () => folder.list(path)) };
}

export async function entryAt(folder: Folder, path: string): Promise<FolderEntry | undefined> {
  if (path === "") return { name: "", isFolder: true };
  const name = baseNameOf(path);
  return (await folder.list(parentOf(path))).find((entry) => entry.name === name);
}

// These stand in for `node:path`, which the browser lacks.

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function joinPaths(...paths: string[]): string {
  const steps: string[] = [];
  for (const step of paths.join("/").split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return steps.join("/");
}

/** A folder and all those above it, the nearest first. */
export function foldersFrom(path: string): string[] {
  return path === "" ? [""] : [path, ...foldersFrom(parentOf(path))];
}

function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

export function pathFrom(folder: string, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

/** The nearest folder, from this one up, that holds all the paths. */
export function folderHolding(paths: string[], from: string): string {
  return foldersFrom(from).find((at) => paths.every((path) => isWithin(path, at))) ?? "";
}
