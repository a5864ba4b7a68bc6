import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createShortlist } from "@/lib/agent/guards/shortlist";
import { compile } from "@/test-support/sandbox";
import { settingsCode } from "./setting-code";

const read = (name) => readFileSync(`tools/support-desk/${name}`, "utf8");

it("the exported shortlist sends what the tested one does", async () => {
  const { tools } = await compile({ "tools.ts": read("tools.ts"), "data.ts": read("data.ts") });
  const cases = read("cases.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const questions = {};
  for (const {
    prompt,
    expect: [first],
  } of cases.filter((_, at) => at % 2)) {
    if (first) questions[first.tool] = [...(questions[first.tool] ?? []), prompt];
  }
  const [{ files }] = settingsCode([{ kind: "shortlist", count: 3, questions }], tools);
  // Under the project, where `stemmer` is found.
  const folder = mkdtempSync(join(process.cwd(), "templates", ".exported-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const { path, text } of files) writeFileSync(join(folder, path), text);
  const { openShortlist } = await import(join(folder, "shortlist.ts"));

  const tested = createShortlist(tools, 3, undefined, questions);
  for (const [at, { prompt }] of cases.entries()) {
    const earlier = at % 3 === 1 ? [cases[at - 1].prompt] : [];
    const messages = [...earlier, prompt].map((text) => ({ role: "user", text }));
    const exported = openShortlist(prompt, ...earlier);
    const { tools: sent } = await tested.choose(messages, "auto");
    expect(exported.names(), prompt).toEqual(sent.map(({ name }) => name));
    expect(exported.search({ query: "email" })).toEqual(
      (await tested.search({ query: "email" })).value,
    );
  }
});
