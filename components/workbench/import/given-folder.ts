import { type Folder, folderOf } from "@/lib/sources/folder/folder";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

/** What a drop gives, or the files of a chosen folder. */
export type GivenFolder = FileSystemEntry[] | File[];

async function textOf(path: string, opening: Promise<File>, limit: number): Promise<string> {
  const refuse = (): never => {
    throw new InputError(`${path} could not be read.`);
  };
  const file = await opening.catch(refuse);
  if (file.size > limit) throw new InputError(`${path} is over the limit of ${megabytes(limit)}.`);
  return decodeText(new Uint8Array(await file.arrayBuffer().catch(refuse)), path);
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // A browser gives them a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve) =>
      reader.readEntries(resolve, () => resolve([])),
    );
    if (some.length === 0) return entries;
    entries.push(...some);
  }
}

/** Lists a folder only when it is asked for, so `node_modules` is never opened. */
function droppedFolder(top: FileSystemEntry[]): Folder {
  const known = new Map<string, FileSystemEntry>();
  async function list(path: string): ReturnType<Folder["list"]> {
    const at = path.lastIndexOf("/");
    if (path !== "" && !known.has(path)) await list(path.slice(0, Math.max(0, at)));
    const folder = known.get(path);
    const entries =
      path === ""
        ? top
        : folder?.isDirectory
          ? await entriesOf(folder as FileSystemDirectoryEntry)
          : [];
    for (const entry of entries) known.set(path ? `${path}/${entry.name}` : entry.name, entry);
    return entries.map(({ name, isDirectory }) => ({ name, isFolder: isDirectory }));
  }
  const open = (path: string): Promise<File> =>
    new Promise((resolve, reject) =>
      (known.get(path) as FileSystemFileEntry).file(resolve, reject),
    );
  return { list, read: (path, limit) => textOf(path, open(path), limit) };
}

/** The tree that was given, and the folder in it to search: all of it, if several were dropped. */
export function treeOf(given: GivenFolder): { folder: Folder; start: string } {
  const files = given.filter((one) => one instanceof File);
  if (files.length === 0) {
    const entries = given as FileSystemEntry[];
    return {
      folder: droppedFolder(entries),
      start: entries.length === 1 ? (entries[0]?.name ?? "") : "",
    };
  }
  const byPath = new Map(files.map((file) => [file.webkitRelativePath, file]));
  return {
    folder: folderOf([...byPath.keys()], (path, limit) =>
      textOf(path, Promise.resolve(byPath.get(path) as File), limit),
    ),
    start: files[0]?.webkitRelativePath.split("/")[0] ?? "",
  };
}
