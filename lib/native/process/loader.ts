import fs from "node:fs";
import { createRequire, register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { register as registerRequire } from "tsx/cjs/api";
import { register as registerImport } from "tsx/esm/api";
import { isInPackage, type LoadPlan } from "../protocol";
import { assetText } from "./assets";

const { cache, extensions, resolve } = createRequire(import.meta.url);
const imported = new Set<string>();

/** tsx reads a CommonJS file from the disk itself, and has no hook for that, so its one read is answered here. */
function withFileText(path: string, text: string, load: () => unknown): unknown {
  const { readFileSync } = fs;
  const restore = (): void => void Object.assign(fs, { readFileSync });
  function readOnce(...given: Parameters<typeof readFileSync>): string | Buffer {
    if (given[0] !== path) return readFileSync(...given);
    restore();
    return text;
  }
  Object.assign(fs, { readFileSync: readOnce });
  try {
    return load();
  } finally {
    restore();
  }
}

/** Does for `require` what `module-hooks.ts` does for `import`. */
function hookRequire({ texts }: LoadPlan): void {
  for (const extension of [".js", ".json", ".jsx", ".mjs", ".ts", ".tsx"]) {
    const next = extensions[extension];
    if (!next) continue;
    extensions[extension] = (module, filename) => {
      const [path = filename, query = ""] = filename.split("?");
      const [asset, text] = [assetText(path, query, texts[path]), texts[path]];
      if (asset !== undefined) module.exports = asset;
      else if (text === undefined) next(module, filename);
      else withFileText(path, text, () => next(module, filename));
    };
  }
}

/** Makes `import` and `require` take TypeScript and text files, and the plan's texts for the source's files. */
export function installLoader(plan: LoadPlan): void {
  const { texts, esModules, tsconfig, entries } = plan;
  // A published program needs no loader, and starts twice as fast without one.
  if (plan.isInstalled && entries.every((file) => /\.[cm]?js$/.test(file))) return;
  register(pathToFileURL(resolve("#dist/native/module-hooks.js")), { data: { texts, esModules } });
  registerImport({ tsconfig, onImport: (url) => imported.add(url) });
  registerRequire();
  hookRequire(plan);
}

/** The user's own files that have been loaded so far. */
export function loadedFiles(): string[] {
  const urls = [...imported].filter((url) => url.startsWith("file:"));
  return [...urls.map((url) => fileURLToPath(url)), ...Object.keys(cache)].filter(
    (file) => !isInPackage(file),
  );
}

export type Exports = Record<string, unknown>;

/** A package as the user's file would get it, or undefined if it is not installed. */
export async function userPackage<Type = Exports>(
  name: string,
  file: string,
): Promise<Type | undefined> {
  try {
    // Many packages ship two copies, and the one that is already loaded costs nothing.
    const required = cache[createRequire(file).resolve(name)];
    if (required) return required.exports;
  } catch {
    // It may still be there for `import`.
  }
  try {
    return await import(import.meta.resolve(name, pathToFileURL(file).href));
  } catch {
    return undefined;
  }
}
