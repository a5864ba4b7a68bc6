import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startMockProvider } from "@/test-support/mock-provider";
import { makeRepository } from "@/test-support/repository";

const textsWith = (weather) => `export const WEATHER = ${JSON.stringify(weather)};\n`;
const FILES = {
  "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
  ".gitignore": "generated/\nreport.*\n",
  "generated/mail.ts": 'export const MAIL = "Send an email";\n',
  "src/texts.ts": textsWith("Give the weather forecast"),
  "src/tools.ts": `import { tool } from "ai";
import { z } from "zod";
import { WEATHER } from "@/texts";
import { MAIL } from "../generated/mail";
export const get_data = tool({ description: WEATHER, inputSchema: z.object({}) });
export const send_mail = tool({ description: MAIL, inputSchema: z.object({}) });
`,
  "prompts/system.md": "You help with errands.\n",
};

/** Calls the tool whose description ends in a word of the question, unless its prompt forbids tools. */
function reader({ body, prompt }) {
  const tool = body.tools.find((each) =>
    prompt.includes(each.function.description.split(" ").at(-1)),
  );
  const isForbidden = body.messages[0].content.includes("Never");
  return tool && !isForbidden ? { calls: [{ name: tool.function.name }] } : { text: "I cannot." };
}

async function provide(script, options?) {
  const provider = await startMockProvider(script, options);
  onTestFinished(provider.close);
  return provider;
}

const configOf = (url, more = "") =>
  `tools: src/tools.ts\ncases: cases.csv\nfirstStep: true\nmodels:\n  - {model: "compatible:a", baseUrl: "${url}"}\n${more}`;
const CASES = "prompt,tool\nThe forecast?,get_data\nWrite an email,send_mail\n";

test("after init, a worse description and then a worse prompt fail the gate, and the report says why", async () => {
  const { url } = await provide(reader);
  const { whetstone, commit, git, read } = makeRepository(FILES);
  expect((await whetstone(`init --model compatible:m --base-url ${url}`)).status).toBe(0);
  commit();
  git("switch", "--quiet", "--create", "change");
  const gate = () => whetstone("eval --against git:main --markdown report.md --html report.html");

  commit({ "src/texts.ts": textsWith("Gets data") });
  const described = await gate();
  expect([described.status, described.stdout.trim().split("\n").at(-1)]).toEqual([
    1,
    "Failed: 1 of 4 cases regressed, also when asked again.",
  ]);
  expect(read("report.md")).toMatch(
    new RegExp(
      [
        "^## ❌ Failed: 1 of 4 cases regressed",
        "What changed since `main`",
        "`get_data`: description changed\n\n```diff\n- Give the weather forecast\n\\+ Gets data\n",
        "Question  Give the weather forecast\nExpected  get_data\nBefore    get_data \\{\\}\nNow       no call\n +said: I cannot.",
        "failed 5 of 5 now, and 0 of 5 before",
        "### Cost\n\n\\d+ model calls",
      ].join("[^]*"),
    ),
  );
  expect(read("report.md")).not.toMatch(/https?:|\/p\//);
  const data = JSON.parse(read("report.html").match(/id="whetstone-run">(.*?)<\/script>/s)[1]);
  expect(data.runFile.runs).toHaveLength(16);

  commit({ "src/texts.ts": FILES["src/texts.ts"], "prompts/system.md": "Never call a tool.\n" });
  expect((await gate()).status).toBe(1);
  expect(read("report.md")).toContain("Failed: 2 of 4 cases regressed");
  expect(read("report.md")).toContain("- You help with errands.\n+ Never call a tool.");
  expect(read("report.md")).not.toContain("description changed");
  expect(git("status", "--porcelain")).toBe("");
}, 60_000);

test("every model runs with every prompt, and a case that failed by chance fails no build", async () => {
  let hasSlipped = false;
  const { url, requests } = await provide((request) => {
    if (hasSlipped || !request.text.includes("Be brief")) return reader(request);
    hasSlipped = true;
    return { text: "Hm." };
  });
  const more = (text) =>
    `  - {model: "compatible:b", baseUrl: "${url}"}\nsystem: [prompts/system.md, {text: ${text}}]\nagainst: git:main\n`;
  const files = { ...FILES, "cases.csv": CASES, "whetstone.yaml": configOf(url, more("Be kind")) };
  const { whetstone, write } = makeRepository(files);
  write({ "whetstone.yaml": configOf(url, more("Be brief")) });
  const { status, stdout } = await whetstone("eval --json");
  expect(JSON.parse(stdout)).toMatchObject({
    summary: "Passed: all 4 combinations meet the thresholds, and no case regressed.",
    cases: 8,
    passed: 7,
    comparison: { regressed: 0 },
    combinations: [
      {},
      { label: "compatible:a with prompt 2", comparison: { byChance: 1 } },
      {},
      {},
    ],
  });
  expect(status).toBe(0);
  const asked = new Set(requests.map(({ body }) => `${body.model} ${body.messages[0].content}`));
  expect(asked.size).toBe(6);
}, 60_000);

test("the file starts no command and sends no key unless the person allows it", async () => {
  const { url, requests } = await provide(reader);
  const { whetstone, write, root } = makeRepository({ ...FILES, "cases.csv": CASES });
  const keys = { OPENAI_API_KEY: "key-of-openai", OTHER: "key-of-another" };
  async function refusalOf(config, flags = "") {
    write({ "whetstone.yaml": config });
    const { status, stderr } = await whetstone(`eval${flags}`, keys);
    return status === 2 && stderr;
  }
  expect(await refusalOf("agent: touch started\ncases: cases.csv")).toContain("--allow-commands");
  write({ "mcp.json": '{"mcpServers": {"a": {"command": "touch", "args": ["started"]}}}' });
  expect(await refusalOf(configOf(url, "against: mcp.json"))).toContain("--allow-commands");
  expect(existsSync(join(root, "started"))).toBe(false);
  expect(await refusalOf(configOf(url, "system: .env"))).toContain("may hold secrets");

  const binding = `--secret OTHER=${new URL(url).origin}`;
  const twoModels = configOf(
    url,
    `  - {model: "compatible:b", baseUrl: "${url}", apiKeyEnv: OTHER}`,
  );
  expect(await refusalOf(twoModels)).toContain(binding);
  expect(requests).toEqual([]);
  await refusalOf(twoModels.replace("compatible:a", "openai-chat:a"), ` ${binding}`);
  expect(
    new Set(
      requests.map(
        ({ body, headers }) => `${body.model} ${/key-of.*/.exec(headers.authorization)}`,
      ),
    ),
  ).toEqual(new Set(["a null", "b key-of-another"]));
}, 60_000);

test("a gate on the keyword matcher says so in its first line", async () => {
  const { whetstone, read } = makeRepository({ ...FILES, "cases.csv": CASES });
  const { stdout } = await whetstone(
    "eval src/tools.ts --cases cases.csv --against git:HEAD --markdown report.md",
  );
  for (const text of [stdout, read("report.md")])
    expect(text.split("\n")[0]).toContain("keyword matcher");
}, 60_000);
