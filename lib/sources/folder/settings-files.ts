// Reads the package.json and tsconfig.json files that say where an import leads.
import { parse } from "jsonc-parser";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { getOrInsert } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import { entryAt, type Folder, foldersFrom, joinPaths, parentOf } from "./folder";
import { BUILD_FOLDERS, listFiles } from "./list-files";

export type Package = { folder: string; manifest: JsonObject };
/** `paths` start at `base`. */
type PathAliases = { baseUrl?: string; paths?: JsonObject; base?: string };

export type SettingsFiles = {
  /** The nearest package that holds a folder. */
  packageOf: (folder: string) => Promise<Package | undefined>;
  /** The package of this name in the same workspace as a folder. */
  workspacePackage: (folder: string, name: string) => Promise<Package | undefined>;
  aliasesOf: (folder: string) => Promise<PathAliases>;
};

export const objectIn = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** The package that an import names, and the path inside it as `exports` writes it. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = specifier.match(/^(@[^/]+\/)?[^/]+/)?.[0] ?? "";
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

function once<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => getOrInsert(known, key, () => compute(key));
}

export function readSettingsFiles(folder: Folder, warn: (message: string) => void): SettingsFiles {
  const jsonAt = once(async (path): Promise<JsonObject | undefined> => {
    if ((await entryAt(folder, path))?.isFolder !== false) return undefined;
    const text = await folder.read(path, LIMITS.searchedFileBytes).catch(() => "");
    return objectIn(parse(withoutBom(text)));
  });

  const packageOf: SettingsFiles["packageOf"] = once(async (at) => {
    const manifest = await jsonAt(joinPaths(at, "package.json"));
    if (manifest) return { folder: at, manifest };
    return at === "" ? undefined : packageOf(parentOf(at));
  });

  const workspaceOf: (at: string) => Promise<Package[]> = once(async (at) => {
    const isRoot =
      (await jsonAt(joinPaths(at, "package.json")))?.workspaces ??
      (await entryAt(folder, joinPaths(at, "pnpm-workspace.yaml")));
    if (!isRoot) {
      const isTop = at === "" || (await entryAt(folder, joinPaths(at, ".git")));
      return isTop ? [] : workspaceOf(parentOf(at));
    }
    const manifests = await listFiles(folder, at, {
      entersFolder: (name) => !BUILD_FOLDERS.test(name),
      takesFile: (name) => name === "package.json",
    });
    const packages = await Promise.all(manifests.map((path) => packageOf(parentOf(path))));
    return packages.filter((one) => one !== undefined);
  });

  async function workspacePackage(at: string, name: string): Promise<Package | undefined> {
    return (await workspaceOf(at)).find(({ manifest }) => manifest.name === name);
  }

  async function extendedConfig(specifier: string, from: string): Promise<string | undefined> {
    const { name, subpath } = splitSpecifier(specifier);
    const sibling = specifier.startsWith(".") ? undefined : await workspacePackage(from, name);
    const places = specifier.startsWith(".")
      ? [joinPaths(from, specifier)]
      : sibling
        ? [joinPaths(sibling.folder, subpath)]
        : foldersFrom(from).map((at) => joinPaths(at, "node_modules", specifier));
    for (const path of places.flatMap((at) => [at, `${at}.json`, `${at}/tsconfig.json`])) {
      if (await jsonAt(path)) return path;
    }
    return undefined;
  }

  async function aliasesIn(path: string, extending: string[] = []): Promise<PathAliases> {
    const config = (await jsonAt(path)) ?? {};
    const at = parentOf(path);
    const aliases: PathAliases = {};
    for (const specifier of [config.extends].flat().filter((one) => typeof one === "string")) {
      const extended = await extendedConfig(specifier, at);
      if (!extended)
        warn(`tsconfig.json extends "${specifier}", which is missing, as are its path aliases.`);
      else if (!extending.includes(extended))
        Object.assign(aliases, await aliasesIn(extended, [...extending, path]));
    }
    const { baseUrl, paths } = objectIn(config.compilerOptions);
    if (typeof baseUrl === "string") aliases.baseUrl = joinPaths(at, baseUrl);
    if (isObject(paths)) Object.assign(aliases, { paths, base: at });
    return aliases;
  }

  const aliasesOf: SettingsFiles["aliasesOf"] = once(async (at) => {
    for (const name of ["tsconfig.json", "jsconfig.json"]) {
      if (!(await jsonAt(joinPaths(at, name)))) continue;
      const aliases = await aliasesIn(joinPaths(at, name));
      return { ...aliases, base: aliases.baseUrl ?? aliases.base };
    }
    return at === "" ? {} : aliasesOf(parentOf(at));
  });

  return { packageOf, workspacePackage, aliasesOf };
}
