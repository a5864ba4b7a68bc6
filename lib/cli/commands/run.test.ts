import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startMockProvider } from "@/test-support/mock-provider";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";
import { SHOP } from "@/test-support/whetstone";

function start(args, { files = { "tools.ts": SHOP }, env = {} } = {}) {
  const cwd = tempFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const child = spawn(process.execPath, [BINARY, "run", ...args], { cwd, env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}
const run = (...given) => start(...given).ended;

async function against(script, options) {
  const provider = await startMockProvider(script, options);
  onTestFinished(provider.close);
  const args = [
    "tools.ts",
    "--prompt",
    "Hi",
    "--model",
    "compatible:m",
    "--base-url",
    provider.url,
  ];
  return { provider, args };
}

test("--json is one value, with a file's local imports followed", async () => {
  const files = {
    "agent/tools.ts": `\uFEFFimport { z } from "zod";\r\nimport {\r\n  depth,\r\n} from "../data/depth.js";
      export const get_tide = { description: "Get the tide in a port",
        inputSchema: z.object({ port: z.string() }), execute: async () => ({ depth }) };`,
    "data/depth.ts": 'const { metres } = require("./chart"); export const depth = metres;',
    "data/chart.js": "exports.metres = 4.2;",
  };
  const prompt = 'What is the tide in "Brest"?';
  const { code, stdout } = await run(["agent/tools.ts", "--prompt", prompt, "--json"], { files });
  expect(JSON.parse(stdout)).toMatchObject({
    status: "completed",
    answer: expect.stringContaining("4.2"),
    calls: [{ name: "get_tide", arguments: { port: "Brest" }, outcome: "ok", attempts: 1 }],
  });
  expect(code).toBe(0);
});

test("the trace shows failures, denies with nobody to ask, and lets no control character out", async () => {
  const calls = [
    { name: "echo", arguments: { text: "\u001b[2J" } },
    { name: "refund" },
    { name: "echo" },
  ];
  const { args } = await against([
    { status: 429, headers: { "retry-after": "0" } },
    { calls },
    { text: "Bye\u001b]0;x\u0007" },
  ]);
  const { code, stdout } = await run(args);
  for (const line of [
    /↻ .*Trying again/,
    /✓ echo/,
    /✗ refund denied/,
    /✗ echo invalid-arguments.*text/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect(stdout).toContain("Bye\\u001b]0;x\\u0007");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(code).toBe(0);
});

test("flags reach the request, and an endpoint gets a key only by --api-key-env", async () => {
  const { provider, args } = await against(() => ({ text: "Hello" }), { apiKey: "the-right-key" });
  const env = { OPENAI_API_KEY: "the-right-key" };
  const asOpenAi = args.with(args.indexOf("compatible:m"), "openai:m");
  const refused = await run([...asOpenAi, "--json"], { env });
  expect([refused.code, JSON.parse(refused.stdout).status]).toEqual([1, "failed"]);
  expect(provider.requests[0].headers.authorization).toBeUndefined();

  const flags = "--api-key-env OPENAI_API_KEY --system Brief --temperature 0 --tool-choice echo";
  expect((await run([...args, ...flags.split(" ")], { env })).code).toBe(0);
  expect(provider.requests[1].body).toMatchObject({
    temperature: 0,
    tool_choice: { function: { name: "echo" } },
    messages: [{ role: "system", content: "Brief" }, { role: "user" }],
  });
});

test("guards, faults and the step limit apply", async () => {
  const { args } = await against(() => ({ calls: [{ name: "count_visit" }] }));
  const flags = "--json --guards naive --max-steps 2 --seed 1 --fault tool-500:count_visit=1";
  const { code, stdout } = await run([...args, ...flags.split(" ")]);
  const failed = { outcome: "tool-error", attempts: 1 };
  expect(JSON.parse(stdout)).toMatchObject({ status: "limit", seed: 1, calls: [failed, failed] });
  expect(code).toBe(1);
});

test("Ctrl-C cancels, and the open call gets its result", async () => {
  const { args } = await against([{ calls: [{ name: "hang" }] }]);
  const { child, output, ended } = start(args);
  await vi.waitFor(() => expect(output.stdout).toContain("→ hang"), 30_000);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 1, stdout: expect.stringMatching(/✗ hang cancelled/) });
});

test.each([
  ["tools.json", /--prompt/],
  ["missing.ts --prompt Hi", /Cannot read missing\.ts: there is no such file/],
  ["broken.json --prompt Hi", /broken\.json:1/],
  ["tools.json --prompt Hi --model gpt", /"gpt" is not a model/],
  ["tools.json --prompt Hi --model compatible:m", /needs a --base-url/],
  ["tools.json --prompt Hi --fault tool-500:get_tid", /Did you mean get_tide/],
  ["tools.json --prompt Hi --fault timeout=50", /rate from 0 to 1/],
  ["tools.json --prompt Hi --api-key-env UNSET", /not set/],
])("bad usage is status 2: %s", async (line, message) => {
  const tools = [{ name: "get_tide", description: "Tides", inputSchema: { type: "object" } }];
  const files = { "tools.json": JSON.stringify(tools), "broken.json": "[{" };
  const stderr = expect.stringMatching(message);
  expect(await run(line.split(" "), { files })).toEqual({ code: 2, stdout: "", stderr });
});

test("a file whose only tool has an error is status 1, with a JSON value", async () => {
  const files = { "tools.ts": "export const log = z.object({ at: z.date() });" };
  const { code, stdout } = await run(["tools.ts", "--prompt", "Hi", "--json"], { files });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ status: "failed", problems: [{ tool: "log" }] });
});
