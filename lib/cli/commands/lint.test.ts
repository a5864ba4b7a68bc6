import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { runIn, writeFolder } from "@/test-support/exported-agent";
import { startMockProvider } from "@/test-support/mock-provider";
import { BINARY } from "@/test-support/serve";

const TOOLS = `import { tool } from "ai";
import { z } from "zod";
export const send_email_notification = tool({ description: "Emails one customer", inputSchema: z.object({}) });
export const send_notification_email = tool({ description: "Emails the staff", inputSchema: z.object({}) });
export const get_tide = tool({
  description: "Returns high water at a port",
  inputSchema: z.object({ days: z.number().max(7).describe("How far ahead") }),
});
`;

function lint(text, ...flags) {
  const folder = writeFolder([{ path: "src/tools.ts", text }]);
  return runIn(folder, process.execPath, [BINARY, "lint", "src/tools.ts", ...flags]);
}

it("prints each finding at its file and line, with why and how to fix it", async () => {
  const { code, stdout } = await lint(TOOLS);
  expect(stdout).toMatch(
    /warning name-word-order\n {2}src\/tools\.ts:3\S* {2}`send_email_notification` and .*\n {2}Why: .*\n {2}Fix: /,
  );
  expect(stdout).toMatch(/3 tools: 0 errors, 1 warning, \d+ notes?\n$/);
  expect(code).toBe(0);
});

it("gives JSON with every pair, for a target and without the rules that are off", async () => {
  const { stdout } = await lint(
    TOOLS,
    "--json",
    "--pairs",
    "--target",
    "ollama",
    "--off",
    "name-word-order",
  );
  const { findings, pairs } = JSON.parse(stdout);
  expect(findings.filter(({ severity }) => severity === "warning")).toMatchObject([
    {
      rule: "schema-lost-constraint",
      tools: ["get_tide"],
      message: expect.stringContaining("`maximum`"),
    },
  ]);
  expect(pairs).toHaveLength(3);
  expect(pairs[0]).toEqual({
    a: "send_email_notification",
    b: "send_notification_email",
    score: expect.any(Number),
  });
});

it("reports a tool that fails to load as an error, beside the others' findings", async () => {
  const { code, stdout } = await lint(
    `${TOOLS}export const book = tool({ inputSchema: z.object({ at: z.date() }) });`,
    "--json",
  );
  const { findings } = JSON.parse(stdout);
  expect(findings[0]).toMatchObject({ rule: "load", severity: "error", tools: ["book"] });
  expect(findings.map(({ rule }) => rule)).toContain("name-word-order");
  expect(code).toBe(1);
});

it("finds a handler key that matches no tool in a real module", async () => {
  const { code, stdout } = await lint(`export const tools = [
    { type: "function", function: { name: "search_orders", description: "Finds orders", parameters: { type: "object", properties: {} } } },
  ];
  const handlers = { searchOrders: async () => [] };`);
  expect(stdout).toContain("src/tools.ts:4:22  The handler key `searchOrders` matches no tool");
  expect(code).toBe(1);
});

it.each([
  ["a file that does not parse", "const = ;", [], /tools\.ts:1/],
  ["an empty file", "", [], /has no tools/],
  ["an unknown rule", TOOLS, ["--off", "nothing"], /no rule "nothing"/],
  ["an unknown target", TOOLS, ["--target", "nothing"], /gemini/],
])("refuses %s", async (_, text, flags, reason) => {
  expect(await lint(text, ...flags)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(reason),
  });
});

it("takes the file after the rules that are off, and asks for it if there is none", async () => {
  const folder = writeFolder([{ path: "tools.ts", text: TOOLS }]);
  const run = (line) => runIn(folder, process.execPath, [BINARY, "lint", ...line.split(" ")]);
  const { code, stdout } = await run("--off name-case name-word-order tools.ts");
  expect([code, stdout]).toEqual([0, expect.stringContaining("3 tools")]);
  expect(stdout).not.toContain("name-word-order");
  expect(await run("--off name-case")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Name the file"),
  });
});

it("does not blame the user for a tool that only the sandbox cannot load", async () => {
  const { code, stdout } = await lint(`import { tool } from "ai";
import { z } from "zod";
import { schema } from "some-package";
export const find_page = tool({ description: "Finds pages by their words", inputSchema: schema });
export const read_page = tool({ description: "Returns a page. Call find_page first.", inputSchema: z.object({}) });`);
  expect(stdout).toMatch(/^note load\n.*find_page.*\n.*limit of Whetstone/);
  expect(stdout).toContain("1 tool (and 1 not checked): 0 errors, 0 warnings");
  expect(code).toBe(0);
});

it("fails only on findings that were not accepted, and writes those as SARIF", async () => {
  const folder = writeFolder([{ path: "my src/tools.ts", text: TOOLS }]);
  const run = (...flags) =>
    runIn(folder, process.execPath, [BINARY, "lint", "my src/tools.ts", ...flags]);
  expect(await run("--accept")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 accepted"),
  });
  writeFileSync(
    join(folder, "my src/tools.ts"),
    `\n${TOOLS}export const get_moon = tool({ inputSchema: z.object({}) });`,
  );
  expect((await run("--sarif", "out.sarif")).code).toBe(1);
  const [{ tool, results }] = JSON.parse(readFileSync(join(folder, "out.sarif"), "utf8")).runs;
  const warnings = results.filter(({ level }) => level === "warning");
  const physicalLocation = {
    artifactLocation: { uri: "my%20src/tools.ts" },
    region: { startLine: 10 },
  };
  expect(warnings).toMatchObject([
    { ruleId: "description-missing", locations: [{ physicalLocation }] },
  ]);
  expect(tool.driver.rules[warnings[0].ruleIndex].id).toBe("description-missing");
});

it("checks findings on a model, with the cases that bear on them and within the budget", async () => {
  const provider = await startMockProvider(() => ({
    calls: [{ name: "send_email_notification", arguments: {} }],
  }));
  onTestFinished(provider.close);
  const cases =
    "prompt,tool\nTell staff,send_notification_email\nTell Ann,send_email_notification\nHigh water?,get_tide\n";
  const folder = writeFolder([
    { path: "tools.ts", text: TOOLS },
    { path: "cases.csv", text: cases },
  ]);
  const line = `lint tools.ts --cases cases.csv --json --model compatible:mock --base-url ${provider.url}`;
  const run = (more) =>
    runIn(folder, process.execPath, [BINARY, ...`${line}${more}`.split(" ")], {
      WHETSTONE_DATA_DIR: folder,
    });
  expect(await run(" --max-model-calls 0")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("answered no case"),
  });
  const { stdout, stderr } = await run("");
  expect(stderr).toContain("about 2 model calls");
  expect(provider.requests).toHaveLength(2);
  expect(JSON.parse(stdout).findings[0]).toMatchObject({
    rule: "name-word-order",
    check: { verdict: "confirmed", words: expect.stringContaining("1 of 2 cases") },
  });
});
