import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: join(import.meta.dirname, "../.."),
  resolve: { alias: { "@": join(import.meta.dirname, "../..") } },
  test: {
    include: ["e2e/llm/*.llm.ts"],
    globalSetup: "test-support/build-first.ts",
    reporters: "verbose",
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
