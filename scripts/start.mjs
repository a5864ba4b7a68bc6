import { buildIfNeeded, installIfNeeded } from "./up-to-date.mjs";

installIfNeeded();
buildIfNeeded();
process.argv.splice(2, 0, "serve");
await import("../bin/whetstone.js");
