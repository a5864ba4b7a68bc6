import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Source } from "@/lib/domain/source";
import type { DiskSource } from "@/lib/server/projects/follow-file";

/** The root of the Git repository that holds a folder. In a worktree or submodule, `.git` is a file. */
export function repositoryOf(folder: string): string | undefined {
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
