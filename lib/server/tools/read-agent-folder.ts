// Reads the files that a person wrote in an agent's folder. It follows no link, so it stays inside.
import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import pLimit from "p-limit";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { readerOf } from "@/lib/sources/text-patch/find-text";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError } from "@/lib/utils/errors";
import { repositoryOf } from "../projects/repository-path";

const OTHERS_FOLDERS =
  /^(node_modules|site-packages|vendor|dist|build|coverage|__pycache__|\.(git|hg|next|nuxt|output|svelte-kit|turbo|vercel|yarn|venv|tox|whetstone)|.*\.egg-info)$/;
/** A folder that holds one of these is a virtual environment or a cache, whatever its name. */
const OTHERS_MARKS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const GENERATED_FILES =
  /^(package-lock\.json|pnpm-lock\.yaml|whetstone\.ya?ml)$|\.(min\.js|d\.ts|whetstone\.json)$/;
const WHETSTONE_FILE = /^\s*\{\s*"format":\s*"whetstone-/;
const READS_AT_ONCE = 32;

type Rules = { folder: string; patterns: Ignore };

async function rulesIn(folder: string): Promise<Rules[]> {
  const path = join(folder, ".gitignore");
  return existsSync(path) ? [{ folder, patterns: ignore().add(await readFile(path, "utf8")) }] : [];
}

/** The nearest .gitignore that says anything about a path decides. */
function isIgnored(rules: Rules[], path: string, isFolder: boolean): boolean {
  const verdicts = rules.map(({ folder, patterns }) =>
    patterns.test(relative(folder, path) + (isFolder ? "/" : "")),
  );
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** The rules of the folders above, up to the repository's root. One that ignores the whole folder is left out. */
async function rulesAbove(root: string): Promise<Rules[]> {
  const repository = repositoryOf(root) ?? root;
  const rules: Rules[] = [];
  for (let at = root; at !== repository; at = dirname(at))
    rules.unshift(...(await rulesIn(dirname(at))));
  return rules.filter((one) => !isIgnored([one], root, true));
}

async function listFiles(root: string): Promise<string[]> {
  const paths: string[] = [];
  async function visit(folder: string, above: Rules[]): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    if (folder !== root && entries.some(({ name }) => OTHERS_MARKS.includes(name))) return;
    const rules = [...above, ...(await rulesIn(folder))];
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!OTHERS_FOLDERS.test(entry.name) && !isIgnored(rules, path, true))
          await visit(path, rules);
      } else if (
        entry.isFile() &&
        readerOf(entry.name) &&
        !GENERATED_FILES.test(entry.name) &&
        !isIgnored(rules, path, false)
      )
        paths.push(relative(root, path).replaceAll(sep, "/"));
      if (paths.length > LIMITS.searchedFiles)
        throw new InputError(
          `${root} has more than ${LIMITS.searchedFiles.toLocaleString("en")} source files. Use the agent's own folder.`,
        );
    }
  }
  await visit(root, await rulesAbove(root));
  return paths.sort();
}

async function readSearchable(path: string): Promise<string | undefined> {
  try {
    const isSmall = (await stat(path)).size <= LIMITS.searchedFileBytes;
    return isSmall ? decodeText(await readFile(path), path) : undefined;
  } catch {
    return undefined;
  }
}

/** `root` is a real path. `unread` are the files that are too large, not UTF-8 or not readable. */
export async function readAgentFolder(
  root: string,
  only?: string,
): Promise<{ files: SourceFile[]; unread: string[] }> {
  const paths = only ? [only] : await listFiles(root);
  const texts = await pLimit(READS_AT_ONCE).map(paths, (path) => readSearchable(join(root, path)));
  const files = paths.flatMap((path, at) => {
    const text = texts[at];
    return text === undefined || WHETSTONE_FILE.test(text) ? [] : { path, text };
  });
  return { files, unread: paths.filter((_, at) => texts[at] === undefined) };
}
