import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** A runtime is no dependency of ours, so the caller states the part of it that it uses. */
export function importFrom<Module>(runtime: string, name: string): Promise<Module> {
  return import(pathToFileURL(createRequire(join(runtime, "package.json")).resolve(name)).href);
}
