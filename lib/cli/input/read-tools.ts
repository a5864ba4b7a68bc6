import { existsSync, statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { createPathsMatcher, getTsconfig } from "get-tsconfig";
import { importsIn } from "@/lib/domain/imports";
import { LIMITS } from "@/lib/domain/limits";
import type { Source } from "@/lib/domain/source";
import { messageOf } from "@/lib/utils/errors";
import { plain } from "../output/terminal";
import { readSavedText } from "./read-text";

const CODE = /\.[cm]?[jt]sx?$/i;
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$/i;
const EXTENSIONS = [".ts", ".tsx", ".js", `${sep}index.ts`, `${sep}index.js`];

/** Resolves an import path without an extension, as TypeScript does. */
function fileAt(path: string): string | undefined {
  return [path, path.replace(/\.([cm]?)js$/, ".$1ts"), ...EXTENSIONS.map((end) => path + end)].find(
    (each) => IMPORTABLE.test(each) && existsSync(each) && statSync(each).isFile(),
  );
}

/** Where the `paths` and `baseUrl` of the nearest tsconfig.json say that an import may be. */
function aliasMatcher(path: string): (specifier: string) => string[] {
  try {
    const config = getTsconfig(path) ?? getTsconfig(path, "jsconfig.json");
    return (config && createPathsMatcher(config)) ?? (() => []);
  } catch (error) {
    // This happens when it extends a package that is not installed. Tools that use no path alias
    // are not affected.
    console.error(
      plain(`warning: Path aliases are not followed. tsconfig.json: ${messageOf(error)}`),
    );
    return () => [];
  }
}

/** A TOOLS file, and after it the local files that it imports. Their paths start at `root`. */
export async function readFromDisk(path: string): Promise<{ root: string; source: Source }> {
  const texts = new Map([[resolve(path), await readSavedText(path, LIMITS.sourceBytes)]]);
  const placesOf = CODE.test(path) ? aliasMatcher(dirname(resolve(path))) : () => [];
  const aliased = new Map<string, string>();
  // The loop also visits the files that it adds.
  for (const [file, text] of texts) {
    for (const specifier of CODE.test(file) ? importsIn(text) : []) {
      const isRelative = /^\.\.?(\/|$)/.test(specifier);
      const places = isRelative ? [resolve(dirname(file), specifier)] : placesOf(specifier);
      const found = places.map((place) => fileAt(resolve(place))).find(Boolean);
      if (!found || (!isRelative && found.split(sep).includes("node_modules"))) continue;
      if (!isRelative) aliased.set(specifier, found);
      if (!texts.has(found)) texts.set(found, await readSavedText(found, LIMITS.sourceBytes));
    }
  }

  let root = dirname(resolve(path));
  for (const file of texts.keys()) {
    while (relative(root, file).startsWith(`..${sep}`)) root = dirname(root);
  }
  const fromRoot = (file: string): string => relative(root, file).replaceAll(sep, "/");
  const files = [...texts].map(([file, text]) => ({ path: fromRoot(file), text }));
  const aliases = Object.fromEntries([...aliased].map(([name, file]) => [name, fromRoot(file)]));
  return { root, source: { kind: "files", id: "tools", files, aliases } };
}
