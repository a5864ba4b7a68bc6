// npm runs this before it packs, which it also does to install from a git URL.
import { rmSync } from "node:fs";
import { buildIfNeeded, installIfNeeded } from "./up-to-date.mjs";

const { npm_command, npm_config_global, npm_config_local_prefix } = process.env;
// It also runs after installing a clone's dependencies, where `npm start` and `npm test` do the building.
const isOwnInstall =
  ["ci", "install"].includes(npm_command) &&
  npm_config_local_prefix === process.cwd() &&
  npm_config_global !== "true";

if (!isOwnInstall) {
  installIfNeeded();
  // Chunks of earlier builds would be packed too.
  rmSync("dist", { recursive: true, force: true });
  buildIfNeeded();
}
