import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { datasetPath, noDatasets, readDatasetLines } from "@/test-support/datasets";
import { startMockProvider } from "@/test-support/mock-provider";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";
import { openShop, openWhetstone } from "@/test-support/whetstone";

const toolsWith = (description) =>
  JSON.stringify([
    { name: "get_data", description, parameters: { type: "object" } },
    { name: "send_mail", description: "Sends an email", parameters: { type: "object" } },
  ]);
const moduleWith = (result) => `import { tool } from "ai";
import { z } from "zod";
export const forecast = tool({ description: "Gives the weather forecast", inputSchema: z.object({}), execute: async () => ${result} });`;
const CITIES = ["Oslo", "Lima", "Rome", "Cairo", "Tokyo", "Quito", "Paris"];
const FILES = {
  "noted.jsonl": '{"prompt": "Tell a joke", "expect": [], "ticket": 7}',
  "old.json": toolsWith("Gets data"),
  "new.json": toolsWith("Gives the weather forecast"),
  "works.ts": moduleWith('"Sunny"'),
  "throws.ts": moduleWith('Promise.reject(new Error("Down"))'),
  "wrong.ts": moduleWith('"Rain"'),
  "unloaded.ts": `import { Client } from "weather-sdk";\n${moduleWith("new Client().today()")}`,
  "answers.jsonl": CITIES.map((city) =>
    JSON.stringify({
      prompt: `Weather forecast for ${city}`,
      expect: ["forecast"],
      answer: ["sunny"],
    }),
  ).join("\n"),
  "promptfooconfig.yaml": `prompts: ["Weather forecast for {{city}}"]
providers: [{ id: "openai:gpt-5-mini", config: { tools: ${toolsWith("Gives the weather forecast")} } }]
tests: [{ vars: { city: Oslo }, assert: [{ type: tool-call-f1, value: [get_data] }] }]`,
  "own-tools.jsonl": `{"prompt": "Weather forecast", "expect": ["get_data"], "tools": ${toolsWith("Gives the weather forecast")}}`,
  "cases.csv": `prompt,tool\n${CITIES.map((city) => `Weather forecast <${city}> & "more",get_data\n`).join("")}Tell a joke,\n`,
};

async function evaluate(line, more = [], dataDir?: string) {
  const cwd = tempFolder();
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(cwd, path), text);
  const args = [BINARY, "eval", ...line.split(" "), ...more];
  const ended = await new Promise((resolve) =>
    execFile(
      process.execPath,
      args,
      { cwd, env: { WHETSTONE_DATA_DIR: dataDir ?? cwd } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
  return { ...ended, cwd, json: line.includes("--json") ? JSON.parse(ended.stdout) : undefined };
}

async function modelFlags(script) {
  const provider = await startMockProvider(script);
  onTestFinished(provider.close);
  return ["--model", "compatible:m", "--base-url", provider.url];
}

test("a better toolset passes, and its trials are there for the web app", async () => {
  const { code, json, cwd } = await evaluate(
    "new.json --cases cases.csv --against old.json --min-pass 100% --json",
  );
  expect(json).toMatchObject({
    cases: 8,
    passed: 8,
    comparison: { verdict: "better", fixed: 7, regressed: 0 },
  });
  expect(json.comparison.words).toContain("keyword match");
  expect(code).toBe(0);
  const { api } = await openWhetstone({ WHETSTONE_DATA_DIR: cwd });
  expect(await api.experiments.trials({ id: json.experimentId })).toHaveLength(16);
});

test("regressions and a missed threshold give status 1, and JUnit keeps text as text", async () => {
  const { code, stdout, cwd } = await evaluate(
    "old.json --cases cases.csv --against new.json --min-pass 0.5 --junit out.xml",
  );
  expect(code).toBe(1);
  for (const words of [
    "1 of 8 cases passed",
    "Worse: 0 of 8",
    "--min-pass asks for 50%",
    "7 cases regressed",
  ]) {
    expect(stdout).toContain(words);
  }
  const xml = readFileSync(join(cwd, "out.xml"), "utf8");
  expect(xml).toContain('tests="8" failures="7" errors="0"');
  expect(xml).toContain("&#60;Oslo&#62; &#38; &#34;more&#34;");
});

test.each(["throws.ts", "wrong.ts"])("the right calls to %s regress every case", async (path) => {
  const { code, json } = await evaluate(`${path} --cases answers.jsonl --against works.ts --json`);
  expect(json).toMatchObject({
    passed: 0,
    mocked: 0,
    comparison: { verdict: "worse", fixed: 0, regressed: 7 },
  });
  expect(code).toBe(1);
});

test("a handler that a mock stood in for passes no gate, unless only the calls are graded", async () => {
  const line = "unloaded.ts --cases answers.jsonl --min-pass 100% --json";
  const { code, json, cwd } = await evaluate(`${line} --junit out.xml`);
  expect(json).toMatchObject({
    passed: 0,
    unmeasured: 7,
    mocked: 7,
    errors: [expect.stringContaining("--first-step")],
  });
  expect([code, json.results.firstTry.rate, json.results.recovered]).toEqual([1, 1, undefined]);
  expect(readFileSync(join(cwd, "out.xml"), "utf8")).toContain(
    'failures="0" errors="0" skipped="7"',
  );
  expect((await evaluate(`${line} --first-step`)).code).toBe(0);
});

test("failing cases alone are fine, an outage is not, and unreadable input gives status 2", async () => {
  expect((await evaluate("old.json --cases cases.csv")).code).toBe(0);
  const down = await evaluate(
    "new.json --cases cases.csv --guards naive --json",
    await modelFlags(() => ({ status: 500 })),
  );
  expect([down.code, down.json.passed, down.json.results.failures]).toEqual([1, 0, {}]);
  expect(await evaluate("--cases cases.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cases.csv:2: There is no tool "get_data"'),
  });
});

test.skipIf(noDatasets)(
  "BFCL cases bring their tools, and are graded by their accepted answers",
  async () => {
    const name = "BFCL_v4_parallel.json";
    const questions = readDatasetLines(`bfcl/${name}`);
    const answers = readDatasetLines(`bfcl/possible_answer/${name}`);
    const firstOf = (value) =>
      value?.constructor === Object
        ? Object.fromEntries(
            Object.entries(value).map(([key, [first]]) => [
              key,
              first === "" ? undefined : firstOf(first),
            ]),
          )
        : Array.isArray(value)
          ? value.map(firstOf)
          : value;
    const flags = await modelFlags(({ prompt, tools }) => {
      const index = questions.findIndex(({ question }) => question[0].at(-1).content === prompt);
      const calls = answers[index].ground_truth.map((truth) => ({
        name: tools[0],
        arguments: firstOf(Object.values(truth)[0]),
      }));
      return { calls: index % 10 === 0 ? calls.slice(1) : calls.reverse() };
    });
    const { json } = await evaluate("--json --cases", [datasetPath(`bfcl/${name}`), ...flags]);
    expect([json.cases, json.passed, json.results.failures]).toEqual([100, 90, { "no-call": 10 }]);
  },
);

test.each(["promptfooconfig.yaml", "own-tools.jsonl"])(
  "%s may be named for both the tools and the cases",
  async (file) => {
    const { json } = await evaluate(`${file} --cases ${file} --json`);
    expect([json.cases, json.passed]).toEqual([1, 1]);
  },
);

test("with no baseline, the JSON still has a comparison, which says so", async () => {
  const { code, json } = await evaluate("new.json --cases cases.csv --json");
  expect(json.comparison).toMatchObject({
    verdict: "inconclusive",
    fixed: 0,
    regressed: 0,
    words: expect.stringContaining("--against"),
  });
  expect(code).toBe(0);
});

test("a budget in dollars needs a price, and 0 is a budget", async () => {
  let asked = 0;
  const model = await modelFlags(() => {
    asked += 1;
    return { text: "No", usage: { input: 1_000, output: 100 } };
  });
  const run = (flags) => evaluate(`new.json --cases cases.csv ${flags}`, model);
  expect(await run("--budget 1")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--price"),
  });
  expect([(await run("--max-model-calls 0")).code, asked]).toEqual([1, 0]);
  expect([(await run("--budget 0.035 --price 5/50")).code, asked]).toEqual([1, 3]);
});

test("a flag that takes one value is refused when it is given twice", async () => {
  const base = "new.json --cases cases.csv --fault tool-429=0 --fault broken-json=0";
  expect(await evaluate(`${base} --model builtin --model=builtin`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--model was given twice"),
  });
  expect((await evaluate(base)).code).toBe(0);
});

test("a field that is ignored is named, to a person and to a script", async () => {
  const { code, json, stderr } = await evaluate("new.json --cases noted.jsonl --json");
  expect([code, json.ignoredFields]).toEqual([0, [{ name: "ticket", where: "noted.jsonl:1" }]]);
  expect(stderr).toContain('"ticket" (noted.jsonl:1)');
});

test("in a server's data folder, it uses no saved key and leaves the server's experiment alone", async () => {
  const cases = [{ id: "a", prompt: "Count", expect: [] }];
  const shop = await openShop(() => ({ end: "hang", stopAfter: 1 }), { cases });
  const { api, projectId, project, provider } = shop;
  const { model, guards, faults, variants } = project;
  const arms = [{ label: "A", variant: variants[0], model, guards, faults }];
  const { experimentId: id } = await api.experiments.start({ projectId, plan: { name: "", arms } });
  await vi.waitFor(() => expect(provider.requests).toHaveLength(1), 20_000);
  const own = await startMockProvider(() => ({ text: "No" }));
  onTestFinished(own.close);
  await shop.keys.set(own.url, "saved-in-settings");

  const flags = ["--model", "compatible:m", "--base-url", own.url];
  const { code } = await evaluate("new.json --cases cases.csv", flags, shop.env.WHETSTONE_DATA_DIR);
  expect([code, own.requests.length, provider.requests.length]).toEqual([0, 8, 1]);
  expect(own.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  expect(await api.experiments.view({ id })).toMatchObject({ status: "running" });
});
