import { expect, test } from "vitest";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import { openShop, openWhetstone, shopSources } from "@/test-support/whetstone";
import { readWhetstoneFile, writeProjectFile } from "./project-file";

const project = newProject({
  name: "Tides",
  sources: shopSources("first\r\n\tsecond \0\n\n"),
  system: "One.\nTwo.",
  toolSettings: { b: { effect: "write" }, a: { cacheMs: 5 } },
  model: { provider: "openai", id: "gpt", toolChoice: { toolId: "a" } },
});
const text = writeProjectFile(project);

test("a project file reads back whole, however it was saved", () => {
  for (const saved of [text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n")]) {
    expect(readWhetstoneFile(saved)).toEqual({ project });
  }
});

test("it is the same text whatever order things were set in, with a line for each line", () => {
  const reordered = Object.fromEntries(Object.entries(project).reverse());
  const toolSettings = { a: { cacheMs: 5 }, b: { effect: "write" } };
  expect(writeProjectFile({ ...reordered, toolSettings })).toBe(text);
  expect(text).toContain('"system": [\n    "One.",\n    "Two."\n  ]');
});

test.each([
  [text.replace('"Tides",', '"Tides"'), /not valid JSON.*line 5/],
  [text.replace('"version": 1', '"version": 2'), /newer version.*Update Whetstone/],
  [text.replace('"cacheMs": 5', '"cacheMs": "5"'), /toolSettings\.a\.cacheMs.*expected number/],
  [text.replace('"system"', '"Seed": 1, "system"'), /Unrecognized key: "Seed"/],
  ['[{"name": "a_tool"}]', /not a Whetstone project or run file/],
])("a bad file is refused with the cause and the place: %#", (bad, message) => {
  expect(() => readWhetstoneFile(bad)).toThrow(message);
});

test("an imported endpoint stays off until it is turned on, and then gets the same request", async () => {
  const shop = await openShop(() => ({ text: "Hello" }), { system: "Be brief." });
  await shop.ask("Hi");
  const { id, project } = await shop.projects.importFile(
    (await shop.api.projects.export({ id: shop.projectId })).text,
  );
  expect(project).toEqual({ ...shop.project, model: BUILTIN_MODEL, heldModel: shop.project.model });
  const ask = async () =>
    shop.watch((await shop.runs.start({ projectId: id, prompt: "Hi" })).runId);
  await ask();
  expect(shop.provider.requests).toHaveLength(1);

  await shop.projects.save(id, 1, { ...project, model: project.heldModel });
  await ask();
  const [before, after] = shop.provider.requests;
  expect(after.body).toEqual(before.body);
});

test.each([
  ["openai:text-embedding-3-small", undefined, "openai:text-embedding-3-small"],
  ["local:all-minilm-l6-v2", "local:all-minilm-l6-v2", undefined],
])("an imported embedding model is held unless it is local: %s", async (embeddings, used, held) => {
  const { projects } = await openWhetstone();
  const given = newProject({ name: "Theirs" });
  const guards = { ...given.guards, shortlist: { on: true, tools: 10, embeddings } };
  const { project } = await projects.importFile(writeProjectFile({ ...given, guards }));
  expect(project.guards.shortlist).toEqual({ on: true, tools: 10, embeddings: used });
  expect(project.heldEmbeddings).toBe(held);
});

test("the first start has the support desk, and every example loads and survives a file", async () => {
  const { api } = await openWhetstone();
  const examples = await api.projects.examples();
  expect(await api.projects.list()).toMatchObject([{ name: examples[0].name }]);
  expect(examples[0].id).toBe("support-desk");
  for (const example of examples) {
    const { id, project } = await api.projects.createFromExample(example);
    expect((await api.tools.analyze(project)).problems).toEqual([]);
    expect(readWhetstoneFile((await api.projects.export({ id })).text)).toEqual({ project });
  }
  await expect(api.projects.createFromExample({ id: "../lib" })).rejects.toThrow(/no example/);
});
