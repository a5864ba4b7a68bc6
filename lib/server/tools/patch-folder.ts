import { realpath, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { LIMITS } from "@/lib/domain/limits";
import type { Patch } from "@/lib/domain/patch";
import { diffOf } from "@/lib/sources/patch/diff";
import { type CapturedEdits, patchTexts } from "@/lib/sources/text-patch/patch-texts";
import { listed, megabytes } from "@/lib/utils/phrases";
import { pathInRepository } from "../projects/repository-path";
import { readAgentFolder } from "./read-agent-folder";

export type FolderPatch = Pick<Patch, "diff" | "refused" | "notes">;

/** Edits of captured tools as a diff of the files in a folder, or of one file. It changes no file. */
export async function patchFolder(given: string, edits: CapturedEdits): Promise<FolderPatch> {
  const path = await realpath(given);
  const [root, only] = (await stat(path)).isDirectory() ? [path] : [dirname(path), basename(path)];
  const { files, unread } = await readAgentFolder(root, only);
  const { patched, refused } = patchTexts(files, edits);
  const notes =
    unread.length > 0 && refused.length > 0
      ? [
          `Not searched, because they are over ${megabytes(LIMITS.searchedFileBytes)}, are not UTF-8 or cannot be read: ${listed(unread)}.`,
        ]
      : [];
  const diff = diffOf({ folder: pathInRepository(root), files }, patched);
  return { diff, refused, notes };
}
