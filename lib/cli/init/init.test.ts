import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { makeRepository } from "@/test-support/repository";
import { parseConfigFile } from "../config/read-config-file";
import { workflowOf } from "./workflow";

const AGENT = `import { generateText, tool } from "ai";
import { anthropic } from "@ai-sdk/anthropic";
import { z } from "zod";
const get_order = tool({ description: "Look up an order. Gives its state.", inputSchema: z.object({ id: z.number() }) });
export const ask = (prompt) => generateText({ model: anthropic("claude-haiku-4-5"), system: "Help.", tools: { get_order }, prompt });
`;
const FACTS = { folder: "", keyVariables: ["OPENAI_API_KEY"], hasAgent: false, hasBaseline: true };
const noActionlint = spawnSync("actionlint", ["-version"]).error !== undefined;

test("init takes the tools and the model from the code, and never the matcher", async () => {
  const { whetstone, read, root } = makeRepository({ "src/agent.ts": AGENT });
  expect((await whetstone("init --model builtin")).status).toBe(2);
  expect(existsSync(join(root, "whetstone.yaml"))).toBe(false);
  await whetstone("init");
  expect(parseConfigFile(read("whetstone.yaml"))).toMatchObject({
    tools: ".",
    models: ["anthropic:claude-haiku-4-5"],
    budget: { usd: 1 },
  });
  expect(parse(read("whetstone.cases.yaml"))[0]).toEqual({
    prompt: expect.stringMatching(/^Look up an order \(id: [\d.]+\)$/),
    expect: ["get_order"],
  });
  expect(read(".github/workflows/whetstone.yml")).toContain("secrets.ANTHROPIC_API_KEY");
}, 30_000);

test.each(["", "whetstone", "whetstone@latest", "npm:whetstone", "$(echo https://a)"])(
  "the workflow does not give %j to npm",
  (source) => {
    const { run } = parse(workflowOf(FACTS)).jobs.eval.steps[2];
    const install = (WHETSTONE_SOURCE) =>
      spawnSync("/bin/sh", ["-c", `npm() { echo "npm $*"; }\n${run}`], {
        env: { WHETSTONE_SOURCE },
        encoding: "utf8",
      });
    expect(install(source)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error::/),
    });
    expect(install("./a b.tgz").stdout).toBe("npm install --global --install-links ./a b.tgz\n");
  },
);

test("a folder's name stays text in the workflow, or is refused", () => {
  const folder = "a: 'b' # $(c)";
  expect(parse(workflowOf({ ...FACTS, folder })).jobs.eval.defaults.run["working-directory"]).toBe(
    folder,
  );
  expect(() => workflowOf({ ...FACTS, folder: "$".concat("{{ secrets.A }}") })).toThrow("as text");
});

test.skipIf(noActionlint)("the workflow passes actionlint (needs actionlint on the PATH)", () => {
  const other = {
    folder: "apps/my agent",
    installFrom: "git+https://example.com/w.git",
    hasAgent: true,
    hasBaseline: false,
    keyVariables: [],
  };
  for (const facts of [FACTS, other]) {
    const linted = spawnSync("actionlint", ["-"], { input: workflowOf(facts), encoding: "utf8" });
    expect([linted.stdout, linted.status]).toEqual(["", 0]);
  }
});
