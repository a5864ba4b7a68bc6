import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "./temp-folder";

/** A folder with these files, in which this repository's packages are installed. */
export function nodeProject(files: Record<string, string>, type = "module"): string {
  const folder = realpathSync(tempFolder());
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(folder, "node_modules"));
  const all = { "package.json": JSON.stringify({ type }), ...files };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
