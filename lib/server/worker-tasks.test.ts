import { expect, test } from "vitest";
import { jsonSource, zodSource } from "@/bench/support/tool-sources";
import { LIMITS } from "@/lib/domain/limits";
import { newProject } from "@/lib/domain/new-project";
import { isInputError } from "@/lib/utils/errors";
import { startWorkerThreads } from "@/lib/utils/event-loop";
import { openWhetstone } from "@/test-support/whetstone";

const withId = (sources, id) => sources.map((source) => ({ ...source, id }));
const PADDING = "\n".repeat(100_000);
const padded = (sources) =>
  sources.map((source) => ({
    ...source,
    files: source.files.map((file) => ({ ...file, text: file.text + PADDING })),
  }));

test("a large project is analyzed on worker threads with the same result as a small one", async () => {
  await startWorkerThreads();
  const { api } = await openWhetstone();
  const sources = [...withId(zodSource(3), "code"), ...withId(jsonSource(3), "list")];
  const small = await api.tools.analyze(newProject({ name: "Small", sources }));
  const large = await api.tools.analyze(newProject({ name: "Large", sources: padded(sources) }));
  expect(small.tools).toHaveLength(6);
  expect(small.findings).not.toEqual([]);
  expect(large).toEqual(small);
});

test("a mistake found on a worker thread is still reported as the user's mistake", async () => {
  await startWorkerThreads();
  const { api } = await openWhetstone();
  const file = { path: "api.yaml", text: `openapi: [3${PADDING}` };
  const error = await api.connections.readApi(file).catch((thrown) => thrown);
  expect(isInputError(error)).toBe(true);
  expect(error.message).toContain("api.yaml is not valid YAML");
});

test("an oversized source is neither stored nor parsed", async () => {
  const { projects, api } = await openWhetstone();
  const stored = await projects.create(newProject({ name: "Shop", sources: zodSource(1) }));
  // Fewer characters than the limit, and more bytes.
  const text = `switch (call.name) { case "é": }\n// ${"é".repeat(LIMITS.sourceBytes / 2)}`;
  const sources = [{ kind: "files", id: "big", files: [{ path: "big.ts", text }] }];
  const project = { ...stored.project, sources };

  await expect(projects.save(stored.id, stored.revision, project)).rejects.toThrow(
    "big.ts is over the limit of 8 MB",
  );
  expect(await projects.get(stored.id)).toEqual(stored);
  expect(await api.tools.analyze(project)).toMatchObject({
    problems: [{ message: "This source is larger than the limit of 8 MB." }],
    findings: [],
  });
});
