import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components,tools}/**/*.test.ts"],
    globalSetup: ["test-support/build-first.ts", "test-support/postgres-first.ts"],
    // By default one core is left idle, which on a small machine is half of it.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
