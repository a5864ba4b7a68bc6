import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { parseEnv } from "node:util";
import { getTsconfig } from "get-tsconfig";
import { isInPackage } from "./protocol";

export type Variables = Record<string, string | undefined>;

/** What `npm start` would give the code in a file: its folder, settings and environment. */
export type NodeProject = {
  cwd: string;
  env: Variables;
  tsconfig: string | false;
  mentionsMcp: boolean;
  /** A change to any of these paths may change how the code loads. */
  inputs: string[];
};

/** A later file overrides an earlier one, as in Next and Mastra. */
const ENV_FILES = [".env", ".env.local"];
const OWN_SECRETS = ["WHETSTONE_ACCESS_TOKEN", "WHETSTONE_SECRET_KEY"];

function packageFolderOf(folder: string): string | undefined {
  if (existsSync(join(folder, "package.json"))) return folder;
  return dirname(folder) === folder ? undefined : packageFolderOf(dirname(folder));
}

function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !way.startsWith("..") && !isAbsolute(way);
}

/** `.env` is also a common name for a folder of Python's. */
function textIn(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}

function tsconfigOf(entry: string): string | false {
  try {
    return (getTsconfig(entry) ?? getTsconfig(entry, "jsconfig.json"))?.path ?? false;
  } catch {
    // It extends a package that is not installed, which reading the source has reported.
    return false;
  }
}

export function nodeProjectOf(entry: string, environment: Variables): NodeProject {
  const here = process.cwd();
  const folder = packageFolderOf(dirname(entry));
  const isInstalled = isInPackage(entry);
  const home = !folder || isInstalled ? here : folder;
  const cwd = isInside(here, home) ? here : home;
  const envFiles = [...new Set([home, cwd])].flatMap((one) =>
    ENV_FILES.map((name) => join(one, name)),
  );
  const env: Variables = Object.assign(
    {},
    ...envFiles.map((file) => parseEnv(textIn(file).trimStart())),
    environment,
  );
  for (const name of OWN_SECRETS) delete env[name];
  const tsconfig = !isInstalled && tsconfigOf(entry);
  // tsx takes this from the environment alone when it compiles CommonJS.
  if (tsconfig) env.TSX_TSCONFIG_PATH = tsconfig;
  const manifest = join(folder ?? here, "package.json");
  return {
    cwd,
    env,
    tsconfig,
    mentionsMcp: /mcp|modelcontextprotocol/i.test(textIn(manifest)),
    inputs: [...envFiles, manifest, join(home, "node_modules"), ...(tsconfig ? [tsconfig] : [])],
  };
}
