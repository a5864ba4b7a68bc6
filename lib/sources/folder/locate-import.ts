import { CODE_FILE, TEXT_FILE } from "@/lib/domain/imports";
import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";
import { entryAt, type Folder, joinPaths, parentOf } from "./folder";
import { objectIn, type Package, type SettingsFiles, splitSpecifier } from "./settings-files";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".json"];
/** The sandbox has these, so their own repositories' examples do not load them from source. */
const SANDBOX_PACKAGES = /^(zod|ai|zod-to-json-schema|@ai-sdk\/.*)$/;
const BUILT = /^(\.\/)?(dist|build|lib|out)(\/(esm|cjs|types))?(\/src)?\//;

/** The texts in a value of `exports`, under whatever conditions. */
function targetsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(targetsIn);
  return isObject(value) ? Object.values(value).flatMap(targetsIn) : [];
}

/** Looks up a key in `paths`, `exports` or `imports`, whose patterns may have one `*`. */
function mapped(map: JsonObject, key: string): string[] {
  if (Object.hasOwn(map, key)) return targetsIn(map[key]);
  const [best] = Object.keys(map)
    .map((pattern) => pattern.split("*"))
    .filter(([start = "", end]) => end !== undefined && key.startsWith(start) && key.endsWith(end))
    .sort(([a = ""], [b = ""]) => b.length - a.length);
  if (!best) return [];
  const [start = "", end = ""] = best;
  const middle = key.slice(start.length, key.length - end.length);
  return targetsIn(map[best.join("*")]).map((target) => target.replace("*", () => middle));
}

/** A manifest names the package's build, which may not exist, so the source behind it comes first. */
function sourcesOf({ folder }: Package, targets: string[]): string[] {
  const stems = targets.map((target) => target.replace(/(\.d)?\.[cm]?[jt]s$/, ""));
  const unbuilt = ["src/", ""].flatMap((start) => stems.map((stem) => stem.replace(BUILT, start)));
  return [...unbuilt, ...targets].map((path) => joinPaths(folder, path));
}

function exportedBy(own: Package, subpath: string): string[] {
  const { exports, module, main } = own.manifest;
  const hasSubpaths = Object.keys(objectIn(exports)).some((key) => key.startsWith("."));
  const declared = mapped(
    hasSubpaths ? objectIn(exports) : { ".": [exports ?? null, module ?? null, main ?? null] },
    subpath,
  );
  return sourcesOf(own, [...declared, `src/${subpath}`, subpath]);
}

async function placesOf(specifier: string, from: string, files: SettingsFiles): Promise<string[]> {
  if (/^\.\.?(\/|$)/.test(specifier)) return [joinPaths(from, specifier)];
  const { paths = {}, base = "", baseUrl } = await files.aliasesOf(from);
  const places = mapped(paths, specifier).map((path) => joinPaths(base, path));
  if (baseUrl !== undefined) places.push(joinPaths(baseUrl, specifier));
  const own = await files.packageOf(from);
  const { name, subpath } = splitSpecifier(specifier);
  if (own && specifier.startsWith("#"))
    places.push(...sourcesOf(own, mapped(objectIn(own.manifest.imports), specifier)));
  if (SANDBOX_PACKAGES.test(name)) return places;
  const sibling = own?.manifest.name === name ? own : await files.workspacePackage(from, name);
  if (sibling) places.push(...exportedBy(sibling, subpath));
  return places.filter((place) => !place.startsWith(joinPaths(base, "node_modules/")));
}

/** The file that an import means, as TypeScript and bundlers find it. Undefined for an installed package. */
export async function locateImport(
  specifier: string,
  importer: string,
  { folder, settings }: { folder: Folder; settings: SettingsFiles },
): Promise<string | undefined> {
  for (const place of await placesOf(
    specifier.replace(/\?raw$/, ""),
    parentOf(importer),
    settings,
  )) {
    const paths = [
      place.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
      place.replace(/\.js$/, ".tsx"),
      place,
      ...ENDINGS.map((ending) => place + ending),
      ...ENDINGS.map((ending) => joinPaths(place, `index${ending}`)),
    ];
    for (const path of paths) {
      const canLoad = CODE_FILE.test(path) || TEXT_FILE.test(path) || /\.json$/i.test(path);
      if (canLoad && (await entryAt(folder, path))?.isFolder === false) return path;
    }
  }
  return undefined;
}
