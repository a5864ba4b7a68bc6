import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { DiskSource } from "@/lib/server/projects/follow-file";
import { pathInRepository, repositoryOf } from "@/lib/server/projects/repository-path";

/** The source with the `folder` that a patch's paths need. */
export function withFolder({ root, source }: DiskSource): Source {
  const folder = pathInRepository(root);
  return folder === undefined ? source : { ...source, folder };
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
