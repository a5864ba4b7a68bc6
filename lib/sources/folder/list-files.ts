import ignore, { type Ignore } from "ignore";
import { LIMITS } from "@/lib/domain/limits";
import { InputError } from "@/lib/utils/errors";
import { baseNameOf, entryAt, type Folder, foldersFrom, joinPaths, pathFrom } from "./folder";

const OTHERS_FOLDERS =
  /^(node_modules|site-packages|vendor|coverage|__pycache__|\.(git|hg|next|nuxt|output|svelte-kit|turbo|vercel|wrangler|mastra|yarn|venv|tox|whetstone)|.*\.egg-info)$/;
/** A folder that holds one of these is a virtual environment or a cache, whatever its name. */
const OTHERS_MARKS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const GENERATED_FILES =
  /^(package-lock\.json|pnpm-lock\.yaml|whetstone\.ya?ml)$|\.(min\.js|d\.[cm]?ts|whetstone\.json)$/;
const IGNORE_FILES = [".gitignore", ".ignore"];

export const BUILD_FOLDERS = /^(dist|build)$/;

type Rules = { folder: string; patterns: Ignore };

async function rulesIn(folder: Folder, path: string): Promise<Rules[]> {
  const names = (await folder.list(path)).map(({ name }) => name);
  const files = IGNORE_FILES.filter((name) => names.includes(name));
  if (files.length === 0) return [];
  const texts = await Promise.all(
    files.map((name) =>
      folder.read(joinPaths(path, name), LIMITS.searchedFileBytes).catch(() => ""),
    ),
  );
  return [{ folder: path, patterns: ignore().add(texts.join("\n")) }];
}

/** The nearest ignore file that says anything about a path decides. */
function isIgnored(rules: Rules[], path: string, isFolder: boolean): boolean {
  const verdicts = rules.map(({ folder, patterns }) =>
    patterns.test(pathFrom(folder, path) + (isFolder ? "/" : "")),
  );
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** The rules of the folders above, up to the repository's root. One that ignores the whole folder is left out. */
async function rulesAbove(folder: Folder, start: string): Promise<Rules[]> {
  const rules: Rules[] = [];
  for (const at of foldersFrom(start)) {
    if (at !== start) rules.unshift(...(await rulesIn(folder, at)));
    if (await entryAt(folder, joinPaths(at, ".git")))
      return rules.filter((one) => !isIgnored([one], start, true));
  }
  return [];
}

type Choice = { entersFolder: (name: string) => boolean; takesFile: (name: string) => boolean };

/** The files that a person wrote in a folder: none that is ignored, installed or generated. It follows no link, so it stays inside. */
export async function listFiles(folder: Folder, start: string, choice: Choice): Promise<string[]> {
  const paths: string[] = [];
  async function visit(at: string, above: Rules[]): Promise<void> {
    const entries = await folder.list(at);
    if (at !== start && entries.some(({ name }) => OTHERS_MARKS.includes(name))) return;
    const rules = [...above, ...(await rulesIn(folder, at))];
    const inner: string[] = [];
    for (const { name, isFolder } of entries.filter(({ isLink }) => !isLink)) {
      const path = joinPaths(at, name);
      const isWanted = isFolder
        ? !OTHERS_FOLDERS.test(name) && choice.entersFolder(name)
        : !GENERATED_FILES.test(name) && choice.takesFile(name);
      if (isWanted && !isIgnored(rules, path, isFolder)) (isFolder ? inner : paths).push(path);
    }
    if (paths.length > LIMITS.searchedFiles) {
      throw new InputError(
        `${baseNameOf(start) || "The folder"} has more than ${LIMITS.searchedFiles.toLocaleString("en")} source files. Use the agent's own folder.`,
      );
    }
    await Promise.all(inner.map((path) => visit(path, rules)));
  }
  await visit(start, await rulesAbove(folder, start));
  return paths.sort();
}
