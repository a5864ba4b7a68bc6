import { copyFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { tsImport } from "tsx/esm/api";
import { BUNDLES } from "./bundles.mjs";

await Promise.all(BUNDLES.map((bundle) => build(bundle)));
const { configJsonSchema } = await tsImport("../lib/cli/config/contract.ts", import.meta.url);
await writeFile("dist/whetstone.schema.json", JSON.stringify(configJsonSchema(), null, 2));
await copyFile(
  createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm"),
  "dist/sandbox/quickjs.wasm",
);
