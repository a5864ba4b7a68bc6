import { join } from "node:path";
import pLimit from "p-limit";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { pathFrom } from "@/lib/sources/folder/folder";
import { BUILD_FOLDERS, listFiles } from "@/lib/sources/folder/list-files";
import { readerOf } from "@/lib/sources/text-patch/find-text";
import { onDisk } from "./disk-folder";
import { readSavedText } from "./read-saved-text";

const WHETSTONE_FILE = /^\s*\{\s*"format":\s*"whetstone-/;
const READS_AT_ONCE = 32;

async function listSearchable(root: string): Promise<string[]> {
  const { folder, start } = onDisk(root);
  const paths = await listFiles(folder, start, {
    entersFolder: (name) => !BUILD_FOLDERS.test(name),
    takesFile: (name) => !!readerOf(name),
  });
  return paths.map((path) => pathFrom(start, path));
}

function readSearchable(path: string): Promise<string | undefined> {
  return readSavedText(path, LIMITS.searchedFileBytes).catch(() => undefined);
}

/** `root` is a real path. `unread` are the files that are too large, not UTF-8 or not readable. */
export async function readAgentFolder(
  root: string,
  only?: string,
): Promise<{ files: SourceFile[]; unread: string[] }> {
  const paths = only ? [only] : await listSearchable(root);
  const texts = await pLimit(READS_AT_ONCE).map(paths, (path) => readSearchable(join(root, path)));
  const files = paths.flatMap((path, at) => {
    const text = texts[at];
    return text === undefined || WHETSTONE_FILE.test(text) ? [] : { path, text };
  });
  return { files, unread: paths.filter((_, at) => texts[at] === undefined) };
}
