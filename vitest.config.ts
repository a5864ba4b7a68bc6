import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components,tools}/**/*.test.ts"],
    globalSetup: ["test-support/build-first.ts", "test-support/postgres-first.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
