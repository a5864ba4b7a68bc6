import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeRepository } from "@/test-support/repository";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";
import { followDescribed } from "./follow-config";
import { parseConfigFile } from "./read-config-file";

test.each([
  ["cases: a\nnative: true", "whetstone.yaml:2: native: A file cannot allow this. Give --native"],
  ["cases: a\nmodel: a:b", "whetstone.yaml:2: model: There is no such field. Did you mean models"],
  [
    "cases: a\nmodels:\n  - model: a:b\n    temprature: 0",
    ":4: models.0.temprature: There is no such field. Did you mean temperature",
  ],
  ["cases: a\nthresholds:\n  minPass: 90", ":3: thresholds.minPass: "],
  ["cases: a\nminPass: 90%", "belongs elsewhere"],
  ["tools: a", "cases: "],
  ["cases: a\n  tools: b", "whetstone.yaml:1: "],
])("a mistake is named with its line: %j", (text, message) => {
  expect(() => parseConfigFile(text)).toThrow(message);
});

test("the package's JSON Schema takes and refuses what the command does", () => {
  const validator = new Validator(
    JSON.parse(readFileSync("dist/whetstone.schema.json", "utf8")),
    "7",
  );
  const config = parseConfigFile(
    "cases: a\nmodels: [a:b, {model: c:d}]\nthresholds: {minPass: 90%}",
  );
  expect(validator.validate(config).valid).toBe(true);
  expect(validator.validate({ ...config, native: true }).valid).toBe(false);
});

test("a served project and its files stay the same, and nothing that was only in the project is lost", async () => {
  const first = "# Ours\n- prompt: One\n  expect: [a]\n";
  const { root, read, write } = makeRepository({
    "tools.json": '[{"name": "a", "description": "A", "parameters": {"type": "object"}}]',
    "cases.yaml": first,
    "system.md": "Be kind.\n",
  });
  vi.spyOn(process, "cwd").mockReturnValue(root);
  onTestFinished(() => void vi.restoreAllMocks());
  const [tools, cases, prompt] = ["tools.json", "cases.yaml", "system.md"].map((name) =>
    join(root, name),
  );
  const whetstone = await openWhetstone({ WHETSTONE_DATA_DIR: tempFolder() });
  const { api } = whetstone;
  const id = await followDescribed(whetstone, { tools });
  const current = async () => (await api.projects.get({ id })).project;
  const prompts = async () => (await current()).cases.map((each) => each.prompt);
  async function save(change) {
    const { revision, project } = await api.projects.get({ id });
    await api.projects.save({ id, revision, project: { ...project, ...change(project) } });
  }
  await save(() => ({ system: "Typed", cases: [{ id: "case-1", prompt: "Earlier", expect: [] }] }));

  await followDescribed(whetstone, { tools, cases, prompt });
  expect(await current()).toMatchObject({
    system: "Be kind.",
    variants: [{}, { edits: [{ text: "Typed" }] }],
  });
  await save((project) => ({ cases: [...project.cases, { id: "k", prompt: "Kept", expect: [] }] }));
  expect(read("cases.yaml")).toBe(`${first}- id: "k"\n  prompt: "Kept"\n  expect: []\n`);

  appendFileSync(cases, "- prompt: Pulled\n  expect: []\n");
  write({ "system.md": "Be brief." });
  await save((project) => ({ cases: project.cases.filter((each) => each.prompt !== "One") }));
  await api.followedFile.check({ id });
  expect(await prompts()).toEqual(["Kept", "Pulled", "Earlier"]);
  expect((await current()).system).toBe("Be brief.");

  write({ "cases.yaml": "- prompt: [" });
  await save((project) => ({
    cases: [...project.cases, { id: "w", prompt: "Waits", expect: [] }],
  }));
  expect((await api.followedFile.check({ id })).file.error).toContain("cases.yaml:1");
  write({ "cases.yaml": first });
  await api.followedFile.check({ id });
  expect(await prompts()).toEqual(["One", "Waits", "Earlier"]);
  expect(read("cases.yaml")).toContain("Waits");
});
