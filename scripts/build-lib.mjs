// Bundles the command line, which includes the server, into dist/.
import { build } from "esbuild";

await build({
  entryPoints: { cli: "lib/cli/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  // Each command loads only its own code, which keeps start-up short.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["next", "libsql", "#dist/*", "#root/*"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
