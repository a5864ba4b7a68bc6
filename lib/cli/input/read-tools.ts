import { statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { LIMITS } from "@/lib/domain/limits";
import type { Source } from "@/lib/domain/source";
import { readText } from "./read-text";

const CODE = /\.[cm]?[jt]sx?$/i;
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$/i;
// Imports of types alone are left out: they vanish before the code runs.
const LOCAL_IMPORT =
  /(?:^[ \t]*(?:import|export)\b(?!\s+type\s)(?:[^"';]*?\bfrom)?|=\s*require\()\s*["'](\.\.?(?:\/[^"'\n]*)?)["']/gm;

/** The file that an import means, as TypeScript finds it. */
function findImport(importer: string, specifier: string): string | undefined {
  const path = resolve(dirname(importer), specifier);
  const endings = [".ts", ".tsx", ".js", `${sep}index.ts`, `${sep}index.js`];
  return [path, path.replace(/\.([cm]?)js$/, ".$1ts"), ...endings.map((end) => path + end)].find(
    (each) => IMPORTABLE.test(each) && statSync(each, { throwIfNoEntry: false })?.isFile(),
  );
}

/** A TOOLS file, and after it the local files that it imports. */
export async function readToolsFile(path: string): Promise<Source> {
  return (await readFromDisk(path)).source;
}

/** The same, with the folder at which the files' paths start. */
export async function readFromDisk(path: string): Promise<{ root: string; source: Source }> {
  const texts = new Map([[resolve(path), await readText(path, LIMITS.sourceBytes)]]);
  // The loop also visits the files that it adds.
  for (const [file, text] of texts) {
    if (!CODE.test(file)) continue;
    for (const [, specifier = ""] of text.matchAll(LOCAL_IMPORT)) {
      const found = findImport(file, specifier);
      if (found && !texts.has(found)) texts.set(found, await readText(found, LIMITS.sourceBytes));
    }
  }

  let root = dirname(resolve(path));
  for (const file of texts.keys()) {
    while (relative(root, file).startsWith(`..${sep}`)) root = dirname(root);
  }
  const files = [...texts].map(([file, text]) => ({
    path: relative(root, file).replaceAll(sep, "/"),
    text,
  }));
  return { root, source: { kind: "files", id: "tools", files } };
}
