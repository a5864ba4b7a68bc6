import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { DiskSource } from "@/lib/server/projects/follow-file";

/** The root of the Git repository that holds a folder. In a worktree or submodule, `.git` is a file. */
function repositoryOf(folder: string): string | undefined {
  for (let at = realpathSync(folder); ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) return undefined;
  }
}

/**
 * The source with the `folder` that a patch's paths need. Outside a repository they start from the
 * current folder, or from the files' own if they lie outside it.
 */
export function withFolder({ root, source }: DiskSource): Source {
  const steps = relative(repositoryOf(root) ?? process.cwd(), realpathSync(root)).split(sep);
  return steps[0] === ".." ? source : { ...source, folder: steps.join("/") };
}

/** The repository's other files that hold any of the names. Without Git there are none. */
export function otherFilesNaming(names: string[], disk: DiskSource): SourceFile[] {
  const repository = repositoryOf(disk.root);
  if (!repository || names.length === 0) return [];
  const { folder = "", files } = withFolder(disk);
  const read = new Set(files.map(({ path }) => posix.join(folder, path)));
  const patterns = names.flatMap((name) => ["-e", name]);
  const found = spawnSync("git", ["grep", "-I", "-l", "-z", "-F", ...patterns], {
    cwd: repository,
    encoding: "utf8",
  });
  return (found.stdout ?? "")
    .split("\0")
    .filter((path) => path && !read.has(path))
    .map((path) => ({ path, text: readFileSync(join(repository, path), "utf8") }));
}
