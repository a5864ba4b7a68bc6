// What esbuild bundles into dist/: the command line, which includes the server, and the sandbox.
const forNode = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["next", "libsql", "pg", "graphile-worker", "piscina", "tsx", "#dist/*", "#root/*"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  // Less to parse and to keep in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: "warning",
};

// Zod's translations are half of its size, and every command and sandbox thread would parse them.
const englishOnly = {
  name: "english-only",
  setup({ onLoad }) {
    onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

export const BUNDLES = [
  {
    ...forNode,
    entryPoints: { cli: "lib/cli/main.ts", "worker-tasks": "lib/server/worker-tasks.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    // Each command loads only its own code, which keeps start-up short.
    splitting: true,
    plugins: [englishOnly],
  },
  {
    ...forNode,
    entryPoints: ["lib/sandbox/thread/worker.ts"],
    outdir: "dist/sandbox",
  },
  { ...forNode, entryPoints: ["lib/models/local/process/main.ts"], outdir: "dist/local" },
  {
    ...forNode,
    entryPoints: ["main", "module-hooks", "lifeline"].map(
      (name) => `lib/native/process/${name}.ts`,
    ),
    outdir: "dist/native",
  },
  {
    entryPoints: {
      vm: "lib/sandbox/vm/main.ts",
      zod3: "lib/sandbox/vm/libraries/zod3.ts",
      zod4: "lib/sandbox/vm/libraries/zod4.ts",
      "zod-mini": "lib/sandbox/vm/libraries/zod-mini.ts",
    },
    outdir: "dist/sandbox",
    bundle: true,
    format: "iife",
    target: "es2023",
    // QuickJS keeps the text of every function, so a shorter bundle is a smaller memory to copy.
    minify: true,
    plugins: [englishOnly],
    logLevel: "warning",
  },
];
