// Brings a clone up to date. It imports nothing that needs installing.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { run } from "./shell.mjs";

const BUILD_INPUTS = [
  "app",
  "components",
  "lib",
  "public",
  "scripts",
  "next.config.mjs",
  "package-lock.json",
];

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...inside.map((name) => changedAt(join(path, name))));
}

export function installIfNeeded() {
  if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
    run("npm ci --include=dev --global=false 1>&2");
  }
}

export function buildIfNeeded() {
  const builtAt = Math.min(changedAt("dist/cli.js"), changedAt(".next/BUILD_ID"));
  if (BUILD_INPUTS.some((path) => changedAt(path) > builtAt)) run("npm run build 1>&2");
}
