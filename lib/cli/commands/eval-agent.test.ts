import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { command } from "@/test-support/command";
import { startMockProvider } from "@/test-support/mock-provider";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

const AGENT = `"${process.execPath}" "${resolve("test-support/clients/shop-agent.mjs")}"`;
const KEY = "test-key-4f9a8b7c6d5e";
const call = (name) => ({ calls: [{ name, arguments: {} }] });

/** It finds the weather tool only if its description speaks of the weather. */
function model({ prompt, results, body }) {
  if (results.length > 0) return { text: `It is ${results[0]}` };
  if (/archive/.test(prompt)) return call("search_archive");
  if (/Research/.test(prompt)) return call("research");
  if (/data/.test(prompt)) return call("get_data");
  const fitting = body.tools.find((tool) => /weather/i.test(tool.function.description));
  if (/Weather/.test(prompt) && fitting) return call(fitting.function.name);
  return /joke/.test(prompt) ? { text: "Ha" } : call("send_mail");
}

async function setUp(cases, files = {}, script = model) {
  const provider = await startMockProvider(script, { apiKey: KEY });
  onTestFinished(() => provider.close());
  const cwd = tempFolder();
  for (const [name, value] of Object.entries({ "cases.json": cases, ...files })) {
    writeFileSync(join(cwd, name), JSON.stringify(value));
  }
  const env = {
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: KEY,
    WHETSTONE_DATA_DIR: join(cwd, "data"),
  };
  const wordsOf = (line) => [
    ...line.split(" "),
    "--cases",
    "cases.json",
    "--agent",
    AGENT,
    "--json",
  ];
  const log = () => (existsSync(join(cwd, "log")) ? readFileSync(join(cwd, "log"), "utf8") : "");
  async function run(line) {
    const ended = await command(wordsOf(line), env, cwd);
    return { ...ended, json: ended.stdout && JSON.parse(ended.stdout) };
  }
  const start = (line) => spawn(process.execPath, [BINARY, ...wordsOf(line)], { env, cwd });
  return { provider, cwd, run, start, log };
}

function isRunning(pid) {
  try {
    // A process that has ended is still listed until its new parent has collected it.
    return process.kill(pid, 0) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("edits are compared on the agent, and no call reaches it by default", async () => {
  const { run, log, provider, cwd } = await setUp(
    [
      { prompt: "Weather in Oslo; $(touch injected) `touch injected`", expect: ["get_data"] },
      { prompt: "Tell a joke", expect: [] },
      { prompt: "Mail Ann", expect: ["send_mail"], answer: ["sent"] },
    ],
    {
      "edits.json": [
        { kind: "describe", toolId: "get_data", text: "Gives the weather" },
        { kind: "rename", toolId: "get_data", name: "get_weather" },
      ],
    },
  );
  const { json, status } = await run("eval --edits edits.json");
  expect(json).toMatchObject({ passed: 2, unmeasured: 1, comparison: { fixed: 1, regressed: 0 } });
  expect(json.comparison.words).toContain("kept from your agent, so recovery is not measured");
  expect(json.results.withheld).toEqual(["get_data", "send_mail"]);
  expect([status, log(), provider.requests.length]).toEqual([0, "", 6]);
  expect(existsSync(join(cwd, "injected"))).toBe(false);
});

test("reads run, also in a sub-agent, and a write does not", async () => {
  const { run, log } = await setUp(
    [
      { prompt: "Get the data", expect: ["get_data"], answer: ["sunny"] },
      { prompt: "Research owls", expect: ["research"], answer: ["found"] },
      { prompt: "Research bats", expect: ["search_archive"] },
      { prompt: "Mail Ann", expect: ["send_mail"] },
    ],
    {
      "tools.json": [
        {
          name: "search_archive",
          inputSchema: { type: "object" },
          annotations: { readOnlyHint: true },
        },
      ],
    },
  );
  const { json } = await run("eval tools.json --read-only get_data,research");
  expect(json).toMatchObject({ passed: 4, results: { withheld: ["send_mail"] } });
  expect(log()).toContain("ran search_archive");
  expect(log()).not.toContain("send_mail");
});

test("an agent that crashes, hangs, quits or ignores its question gets a truthful outcome", async () => {
  const prompts = ["quit at once", "data, then crash", "data, then hang", "Please ignore me"];
  const { run, log } = await setUp(prompts.map((prompt) => ({ prompt, expect: ["get_data"] })));
  const { json, status, stdout } = await run("eval --allow-writes --agent-timeout 5");
  expect(json.unpassed.map(({ failure, reason }) => `${failure}: ${reason}`)).toEqual([
    expect.stringMatching(/^outage: The agent never called a model.*Nothing to do/s),
    expect.stringMatching(
      /^no-recovery: The agent exited with status 1.*No access with •+ in [^•]/s,
    ),
    expect.stringMatching(/^no-recovery: The agent did not exit.*Waiting for the database/s),
    expect.stringMatching(/^outage: The agent asked its model something else/),
  ]);
  expect(status).toBe(1);
  expect(stdout).not.toContain(KEY);
  expect(isRunning(Number(/child (\d+)/.exec(log())[1]))).toBe(false);
}, 40_000);

test("Ctrl+C ends the agent's whole process tree", async () => {
  const { start, log } = await setUp([{ prompt: "data, then hang", expect: ["get_data"] }]);
  const child = start("eval --allow-writes");
  const [, pid] = await vi.waitUntil(() => /child (\d+)/.exec(log()), { timeout: 20_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([1, null]);
  await vi.waitUntil(() => !isRunning(Number(pid)));
});

test("the budget is reserved before each of the agent's model calls", async () => {
  const cases = ["one", "two"].map((word) => ({ prompt: `data ${word}`, expect: ["get_data"] }));
  const { run, provider } = await setUp(cases);
  const { json } = await run("eval --allow-writes --max-model-calls 3");
  expect(json).toMatchObject({ status: "budget", passed: 1 });
  expect(provider.requests).toHaveLength(3);
});

test("cases are checked against the tools of the agent's first request, at no cost", async () => {
  const { run, provider } = await setUp([{ prompt: "Get the data", expect: ["get_date"] }]);
  const { status, stderr } = await run("eval");
  expect(stderr).toMatch(/no tool "get_date".*get_data/);
  expect([status, provider.requests]).toEqual([2, []]);
});

test("--against lays the baseline's descriptions over the agent's", async () => {
  const old = ["get_data", "send_mail"].map((name) => ({
    name,
    description: `${name} and weather`,
    inputSchema: { type: "object" },
  }));
  const { run } = await setUp([{ prompt: "Weather in Oslo", expect: ["get_data"] }], {
    "old.json": old,
  });
  const { json, status } = await run("eval --against old.json");
  expect([status, json.comparison.regressed]).toEqual([1, 1]);
});

test("an agent that goes around the recorder is not started for every case", async () => {
  const cases = [1, 2, 3, 4].map((number) => ({ prompt: `quit ${number}`, expect: [] }));
  const { status, stderr } = await (await setUp(cases)).run("eval");
  expect(stderr).toMatch(/never called a model.*OPENAI_BASE_URL.*Nothing to do/s);
  expect(status).toBe(1);
});

test("a write in a stream that breaks off, or in a form that is not read, never reaches the agent", async () => {
  const legacy = { role: "assistant", function_call: { name: "send_mail", arguments: "{}" } };
  const chunks = [{ choices: [{ index: 0, delta: legacy, finish_reason: "function_call" }] }];
  const cases = ["cut", "legacy"].map((prompt) => ({ prompt, expect: ["send_mail"] }));
  const { run, log } = await setUp(cases, {}, ({ prompt }) =>
    prompt === "cut" ? { ...call("send_mail"), stopAfter: 3, end: "cut" } : { chunks },
  );
  const { json } = await run("eval");
  expect(json.unpassed).toMatchObject([
    { failure: "outage", reason: expect.stringContaining("The provider failed") },
    { failure: "outage", reason: expect.stringContaining("not a function call") },
  ]);
  expect(log()).toBe("");
});

test("optimize finds a description on the agent, and patches the agent's own file", async () => {
  const cases = Array.from({ length: 14 }, (_, at) => ({
    prompt: `Weather in city ${"abcdefghijklmn"[at].repeat(5)}`,
    expect: ["get_data"],
  }));
  const { run, cwd, log } = await setUp(cases);
  copyFileSync("test-support/clients/shop-agent.mjs", join(cwd, "agent.mjs"));
  const { json } = await run("optimize --rounds 1");
  expect(json).toMatchObject({ verdict: "better", edits: [{ toolId: "get_data" }], refused: [] });
  expect(json.patch).toMatch(/^\+ +tool\("get_data", "Gets some data.*Weather/m);
  expect(log()).toBe("");
}, 60_000);

test("an agent is not redirected to where its calls could not be kept from it", async () => {
  const elsewhere = await startMockProvider(() => call("send_mail"));
  onTestFinished(() => elsewhere.close());
  const moved = { status: 307, headers: { location: `${elsewhere.url}/chat/completions` } };
  const { run, log } = await setUp(
    [{ prompt: "Mail Ann", expect: ["send_mail"] }],
    {},
    () => moved,
  );
  const { stdout, stderr } = await run("eval");
  expect(stdout + stderr).toContain("The provider redirects to");
  expect([log(), elsewhere.requests]).toEqual(["", []]);
});
