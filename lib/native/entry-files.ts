import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isObject, parseJson, valueAt } from "@/lib/utils/json";
import { isInPackage } from "./protocol";

/** The names of the module in which users build the tools that need a session or a database. */
const NAMES = ["ts", "mts", "cts", "js", "mjs", "cjs"].map((type) => `whetstone.tools.${type}`);

export function isToolsModule(path: string): boolean {
  return NAMES.includes(basename(path));
}

/** The command of an installed package, which is how an MCP server is published. */
function commandIn(folder: string): string[] {
  const manifest = join(folder, "package.json");
  if (!isInPackage(resolve(folder)) || !existsSync(manifest)) return [];
  const bin = valueAt(parseJson(readFileSync(manifest, "utf8")), "bin");
  return (isObject(bin) ? Object.values(bin) : [bin]).filter((path) => typeof path === "string");
}

/** The one file to run for a folder, if it has such a file. */
export function entryIn(folder: string): string | undefined {
  const paths = [...NAMES, ...commandIn(folder)].map((name) => join(folder, name));
  return paths.find((path) => existsSync(path));
}
