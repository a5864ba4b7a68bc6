import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** The root of the Git repository that holds a folder. In a worktree or submodule, `.git` is a file. */
export function repositoryOf(folder: string): string | undefined {
  for (let at = realpathSync(folder); ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) return undefined;
  }
}

/**
 * A folder as a patch's paths need it. Outside a repository they start from the current folder, and
 * a folder that lies outside that has no such path.
 */
export function pathInRepository(folder: string): string | undefined {
  const steps = relative(repositoryOf(folder) ?? process.cwd(), realpathSync(folder)).split(sep);
  return steps[0] === ".." ? undefined : steps.join("/");
}
