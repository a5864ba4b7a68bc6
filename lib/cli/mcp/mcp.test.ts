import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { readCases } from "@/lib/experiments/cases/read-cases";
import { startMockProvider } from "@/test-support/mock-provider";
import { makeRepository } from "@/test-support/repository";
import { BINARY } from "@/test-support/serve";

const FILES = {
  "src/tools.ts": `import { tool } from "ai";
import { z } from "zod";
export const get_data = tool({ description: "Gets data", inputSchema: z.object({}), execute: async () => "Sunny" });
export const search = tool({ description: "Searches for anything. Knows the forecast.", inputSchema: z.object({}), execute: async () => [] });
`,
  "system.md": "You help.\n",
  "cases.csv": "prompt,tool\nThe forecast for Oslo?,get_data\nFind anything,search\n",
};

/** Calls the tool whose description has the question's second word, or else the weather. */
function reader({ body, prompt, results }) {
  const described = (word) => body.tools.find((each) => each.function.description.includes(word));
  const word = prompt.split(" ")[1];
  const tool = (word === "forecast" && described("weather")) || described(word);
  return tool && results.length === 0
    ? { calls: [{ name: tool.function.name }] }
    : { text: "Done." };
}

async function connect(flags: string[]) {
  const provider = await startMockProvider(reader);
  onTestFinished(provider.close);
  const repository = makeRepository({
    ...FILES,
    "whetstone.yaml": `tools: src/tools.ts\ncases: cases.csv\nsystem: system.md\nagent: touch started\nmodels: {model: "compatible:m", baseUrl: "${provider.url}"}\n`,
  });
  const client = new Client({ name: "test", version: "1" });
  const args = [BINARY, "mcp", "--port", "0", ...flags];
  const { env, root: cwd } = repository;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, given = {}) {
    const { content, isError } = await client.callTool({ name, arguments: given });
    return (isError ? "Error: " : "") + content[0].text;
  }
  return { ...repository, client, call, requests: provider.requests };
}

test("the official client goes from a failing case to a patch, within the budget", async () => {
  const { call, root, read, requests } = await connect(["--max-model-calls", "60"]);
  const failures = await call("list_failures");
  expect(failures).toMatch(
    /^1 of 2 cases pass.*expected: get_data\n {2}got: search.*- get_data: Gets data/s,
  );
  const runId = failures.match(/runId: (\w+)/)[1];
  expect(await call("read_trace", { runId })).toContain("→ search");
  expect(await call("explain_choice", { runId })).toContain("forecast");

  const edit = { kind: "describe", toolId: "get_data", text: "Gives the weather" };
  expect(await call("try_edits", { edits: [{ ...edit, toolId: "get_dat" }] })).toContain(
    "Did you mean get_data",
  );
  const tried = await call("try_edits", { edits: [edit, { kind: "system", text: "You assist." }] });
  expect(tried).toContain("1 of 2 cases fixed and 0 regressed");
  const patch = await call("get_patch", { experimentId: tried.match(/experimentId: (\w+)/)[1] });
  execFileSync("git", ["apply"], { cwd: root, input: patch });
  expect([read("src/tools.ts"), read("system.md")]).toEqual([
    FILES["src/tools.ts"].replace("Gets data", "Gives the weather"),
    "You assist.\n",
  ]);
  expect(await call("list_failures")).toMatch(/^2 of 2 cases pass/);

  const asked = await call("ask_model", { question: "The forecast for Lima?" });
  const [, origin, projectId, askedId] = asked.match(/(http:\S+)\/p\/(\w+)\/runs\/(\w+)/);
  const listed = await (await fetch(`${origin}/api/projects/${projectId}/runs`)).json();
  expect([asked, listed.runs[0].id]).toEqual([expect.stringContaining("Sunny"), askedId]);

  const many = Array.from({ length: 30 }, (_, at) =>
    call("ask_model", { question: `The forecast ${at}` }),
  );
  expect((await Promise.all(many)).at(-1)).toContain("Error: The budget is spent");
  expect(requests).toHaveLength(60);
  expect(existsSync(join(root, "started"))).toBe(false);
}, 90_000);

test("without a budget it asks no paid model, and its own tools pass the lint and have cases", async () => {
  const { call, client, requests, write, whetstone } = await connect([]);
  expect(await call("list_failures")).toMatch(/^Error: .*no budget is set/);
  expect(await call("ask_model", { question: "Hi there", budget: 5 })).toMatch(/^Error: /);
  expect(await call("lint_tools")).toContain("src/tools.ts:3");
  expect(requests).toEqual([]);

  const { tools } = await client.listTools();
  write({ "own.json": JSON.stringify({ tools }) });
  expect(JSON.parse((await whetstone("lint own.json --json")).stdout).findings).toEqual([]);
  const toolIds = new Set(tools.map(({ name }) => name));
  const text = readFileSync(join(import.meta.dirname, "cases.yaml"), "utf8");
  const { cases } = readCases([{ path: "cases.yaml", text }], { toolIds });
  expect(new Set(cases.flatMap((each) => each.expect.map(({ tool }) => tool)))).toEqual(toolIds);
}, 60_000);
