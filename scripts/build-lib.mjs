import { copyFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { BUNDLES } from "./bundles.mjs";

await Promise.all(BUNDLES.map((bundle) => build(bundle)));
await copyFile(
  createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm"),
  "dist/sandbox/quickjs.wasm",
);
