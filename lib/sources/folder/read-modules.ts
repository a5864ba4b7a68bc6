import pLimit from "p-limit";
import type { LinkedFile } from "@/lib/domain/folder-search";
import { CODE_FILE, importsIn, TEXT_FILE } from "@/lib/domain/imports";
import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { isDataFile, toolFileIn } from "@/lib/domain/promptfoo";
import type { Source, SourceFile } from "@/lib/domain/source";
import { getOrInsert } from "@/lib/utils/collections";
import { isInputError } from "@/lib/utils/errors";
import {
  baseNameOf,
  type Folder,
  folderHolding,
  joinPaths,
  parentOf,
  pathFrom,
  withKeptListings,
} from "./folder";
import { locateImport } from "./locate-import";
import { objectIn, readSettingsFiles } from "./settings-files";

const READS_AT_ONCE = 32;

/** A source, and the folder that its files' paths start at. */
export type PlacedSource = { root: string; source: Source };

export type ModuleReader = {
  folder: Folder;
  /** Undefined, with a warning, if the file cannot be read. */
  textOf: (path: string) => Promise<string | undefined>;
  /** These files, and after them all that they import, directly or not. */
  withImports: (paths: string[]) => Promise<LinkedFile[]>;
  warnings: Set<string>;
};

/** A range that allows both versions says nothing, and the code then decides. */
function zodVersionIn({ dependencies, devDependencies }: JsonObject): 3 | 4 | undefined {
  const range = objectIn(dependencies).zod ?? objectIn(devDependencies).zod;
  const major = typeof range === "string" && range.match(/^[\^~]?(\d+)(\.[\w.-]*)?$/)?.[1];
  return ([3, 4] as const).find((version) => String(version) === major);
}

/** `named` is the file that the user gave, if they gave no folder. */
export function createModuleReader(given: Folder, named?: SourceFile): ModuleReader {
  const folder = withKeptListings(given);
  const warnings = new Set<string>();
  // Most shared configurations have no aliases, and a repository extends many.
  const settings = readSettingsFiles(folder, (message) => named && warnings.add(message));
  const limit = pLimit(READS_AT_ONCE);
  const texts = new Map<string, Promise<string | undefined>>(
    named && [[named.path, Promise.resolve(named.text)]],
  );

  function textOf(path: string): Promise<string | undefined> {
    return getOrInsert(texts, path, () =>
      limit(() => folder.read(path, LIMITS.sourceBytes)).catch((error) => {
        if (!isInputError(error)) throw error;
        warnings.add(error.message);
        return undefined;
      }),
    );
  }

  async function link(path: string): Promise<LinkedFile | undefined> {
    const text = await textOf(path);
    if (text === undefined) return undefined;
    const isCode = CODE_FILE.test(path);
    // Read for its warning too: a missing alias is otherwise taken for a package.
    if (isCode) await settings.aliasesOf(parentOf(path));
    const imports: [string, string][] = [];
    for (const specifier of new Set(isCode ? importsIn(text) : [])) {
      const found = await locateImport(specifier, path, { folder, settings });
      if (found !== undefined) imports.push([specifier, found]);
    }
    const toolFile = !isCode && named?.path === path && toolFileIn(text);
    if (toolFile && isDataFile(toolFile))
      imports.push([`./${toolFile}`, joinPaths(parentOf(path), toolFile)]);
    const file = { path, text, imports: Object.fromEntries(imports) };
    const own = await settings.packageOf(parentOf(path));
    if (!own) return file;
    const { name } = own.manifest;
    return {
      ...file,
      package: {
        folder: own.folder,
        name: typeof name === "string" ? name : baseNameOf(own.folder),
      },
      zod: zodVersionIn(own.manifest),
    };
  }

  async function withImports(paths: string[]): Promise<LinkedFile[]> {
    const linking = new Map(paths.map((path) => [path, link(path)]));
    const files: LinkedFile[] = [];
    // The loop also visits the files that it adds.
    for (const pending of linking.values()) {
      const file = await pending;
      if (file) files.push(file);
      for (const path of Object.values(file?.imports ?? {}))
        getOrInsert(linking, path, () => link(path));
    }
    return files;
  }

  return { folder, textOf, withImports, warnings };
}

/** One source of these files. Its paths start at `from`, or above it if a file lies outside. */
export function sourceOf(files: LinkedFile[], from: string): PlacedSource {
  const root = folderHolding(
    files.map(({ path }) => path),
    from,
  );
  const aliases = new Map<string, string>();
  for (const { path, imports } of files) {
    for (const [specifier, file] of Object.entries(imports)) {
      if (specifier.startsWith(".")) continue;
      const target = pathFrom(root, file);
      const isAmbiguous = (aliases.get(specifier) ?? target) !== target;
      aliases.set(isAmbiguous ? `${pathFrom(root, path)} ${specifier}` : specifier, target);
    }
  }
  const source: Source = {
    kind: "files",
    id: "tools",
    files: files.map(({ path, text }, at) => ({
      path: pathFrom(root, path),
      text,
      ...(at > 0 && TEXT_FILE.test(path) && { isText: true }),
    })),
    aliases: Object.fromEntries(aliases),
  };
  const zod = files[0]?.zod;
  return { root, source: zod ? { ...source, zod } : source };
}

/** A file of tools, and after it the files that it imports. */
export async function readToolsFile(
  folder: Folder,
  path: string,
): Promise<PlacedSource & { warnings: string[] }> {
  const reader = createModuleReader(folder, {
    path,
    text: await folder.read(path, LIMITS.sourceBytes),
  });
  const placed = sourceOf(await reader.withImports([path]), parentOf(path));
  return { ...placed, warnings: [...reader.warnings] };
}
