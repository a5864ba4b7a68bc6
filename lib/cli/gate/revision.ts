import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { repositoryOf } from "@/lib/server/projects/repository-path";
import { type OnDisk, onDisk } from "@/lib/server/tools/disk-folder";
import {
  entryAt,
  type Folder,
  folderOf,
  foldersFrom,
  joinPaths,
} from "@/lib/sources/folder/folder";
import { uniqueBy } from "@/lib/utils/collections";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

/** The disk as it would be with a commit checked out. Paths are given as on the command line. */
export type Revision = {
  name: string;
  treeAt: (path: string) => OnDisk;
  has: (path: string) => Promise<boolean>;
  read: (path: string, limitBytes: number) => Promise<string>;
};

const SUBMODULE = "160000";

/** Gives nothing if Git fails. */
function git(cwd: string, words: string[], input?: string): Buffer | undefined {
  const { stdout, status, error } = spawnSync("git", words, { cwd, input, maxBuffer: 2 ** 30 });
  if (error) throw new InputError(`--against git: needs Git, which did not run: ${error.message}.`);
  return status === 0 ? stdout : undefined;
}

const recordsOf = (output?: Buffer): string[] =>
  String(output ?? "")
    .split("\0")
    .filter(Boolean);

function commitOf(root: string, ref: string): string {
  // A CI job often has the branch only under its remote's name.
  for (const name of [ref, `origin/${ref}`]) {
    const found = git(root, ["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
    if (found) return String(found).trim();
  }
  throw new InputError(
    `Git knows no revision "${ref}" here. Check the name. In CI, fetch it first, as with "fetch-depth: 0" for actions/checkout.`,
  );
}

/** Reads with one process all the files that are asked for at once, as a search of a folder does. */
function createBlobReader(root: string, commit: string): (path: string) => Promise<Buffer> {
  let batch: { paths: string[]; blobs: Promise<Buffer[]> } | undefined;
  function readAll(paths: string[]): Buffer[] {
    batch = undefined;
    const names = paths.map((path) => `${commit}:${path}\n`).join("");
    const output = git(root, ["cat-file", "--batch", "--follow-symlinks"], names) ?? Buffer.of();
    let at = 0;
    return paths.flatMap(() => {
      const start = output.indexOf("\n", at) + 1;
      const size = output.toString("utf8", at, start).match(/ (\d+)\n$/)?.[1];
      at = size === undefined ? start : start + Number(size) + 1;
      return output.subarray(start, start + Number(size ?? 0));
    });
  }
  return async (path) => {
    if (!batch) {
      const paths: string[] = [];
      batch = { paths, blobs: new Promise(setImmediate).then(() => readAll(paths)) };
    }
    const index = batch.paths.push(path) - 1;
    return (await batch.blobs)[index] ?? Buffer.of();
  };
}

/** `near` is a path in the repository. Nothing is checked out, and the working tree is not touched. */
export function openRevision(ref: string, near: string): Revision {
  const root = repositoryOf(near);
  if (!root)
    throw new InputError(
      `--against git:${ref} needs a Git repository, and ${resolve(near)} is in none.`,
    );
  const commit = commitOf(root, ref);
  const name = ref === commit ? commit.slice(0, 7) : ref;
  const entries = recordsOf(git(root, ["ls-tree", "-r", "-z", commit])).map((record) => ({
    mode: record.slice(0, 6),
    path: record.slice(record.indexOf("\t") + 1),
  }));
  // No commit holds installed packages, generated code or a submodule's files, so the disk gives those.
  const ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const files = entries.filter(({ mode, path }) => mode !== SUBMODULE && !path.includes("\n"));
  const tracked = new Set(files.flatMap(({ path }) => foldersFrom(path)));
  const untracked = new Set([
    ".git",
    ...recordsOf(git(root, ignored)).map((path) => path.replace(/\/$/, "")),
    ...entries.flatMap(({ mode, path }) => (mode === SUBMODULE ? path : [])),
  ]);
  const readBlob = createBlobReader(root, commit);
  const committed = folderOf(
    files.map(({ path }) => path),
    async (path, limit) => {
      const bytes = await readBlob(path);
      if (bytes.length <= limit) return decodeText(bytes, `${path} at ${name}`);
      throw new InputError(`${path} at ${name} is over the limit of ${megabytes(limit)}.`);
    },
  );
  const disk = onDisk(root);

  /** The path from the repository's root, unless the disk answers for it. */
  function inCommit(path: string): string | undefined {
    const inner = relative(root ?? "", disk.toDisk(path)).replaceAll(sep, "/");
    if (inner.split("/")[0] === "..") return undefined;
    const isOnDisk = !tracked.has(inner) && foldersFrom(inner).some((at) => untracked.has(at));
    return isOnDisk ? undefined : inner;
  }

  const folder: Folder = {
    async list(path) {
      const [inner, present] = [inCommit(path), await disk.folder.list(path)];
      if (inner === undefined) return present;
      const others = present.filter((entry) => inCommit(joinPaths(path, entry.name)) === undefined);
      return uniqueBy([...(await committed.list(inner)), ...others], (entry) => entry.name);
    },
    read(path, limit) {
      const inner = inCommit(path);
      if (inner === undefined) return disk.folder.read(path, limit);
      if (tracked.has(inner)) return committed.read(inner, limit);
      return Promise.reject(new InputError(`There is no ${inner} at ${name}.`));
    },
  };
  // Through a link to the repository, a path would seem to lie outside it.
  const placeOf = (path: string): OnDisk => onDisk(existsSync(path) ? realpathSync(path) : path);
  return {
    name,
    treeAt: (path) => ({ ...placeOf(path), folder }),
    has: async (path) => {
      const { start } = placeOf(path);
      return inCommit(start) !== undefined && (await entryAt(folder, start)) !== undefined;
    },
    read: (path, limit) => folder.read(placeOf(path).start, limit),
  };
}
