import { posix } from "node:path";
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import type { Source, SourceFile } from "@/lib/domain/source";

/**
 * With Git's own header, `git apply` reads the paths from the repository's root, wherever it is run.
 * Without it, they start from the current folder, which suits files whose folder is not known.
 */
export function diffOf(
  { folder, files }: Pick<Source, "folder" | "files">,
  patched: SourceFile[],
): string {
  const diffs = files.map(({ path, text }, index) => {
    const after = patched[index]?.text ?? text;
    if (after === text) return "";
    const [from = "", to = ""] = ["a", "b"].map((side) => posix.join(side, folder ?? "", path));
    const patch = structuredPatch(from, to, text, after, undefined, undefined, { context: 3 });
    return formatPatch({ ...patch, isGit: folder !== undefined }, FILE_HEADERS_ONLY);
  });
  return diffs.join("");
}
