import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

function convert(path, text, ...flags) {
  const cwd = tempFolder();
  writeFileSync(join(cwd, path), text);
  return spawnSync(process.execPath, [BINARY, "convert", path, ...flags], {
    cwd,
    encoding: "utf8",
  });
}

const TIDE = "name: tide\nparameters: { properties: { days: { type: number, maximum: 7 } } }\n";

test("prints the list alone on standard output, and what was lost beside it", () => {
  const { status, stdout, stderr } = convert("tools.yaml", TIDE, "--target", "ollama");
  expect(status).toBe(0);
  expect(JSON.parse(stdout)[0].function.parameters.properties).toEqual({
    days: { type: "number" },
  });
  expect(stderr).toMatch(
    /^note: tide: `days`: .*maximum: 7.*\n1 tool for Ollama, an estimated \d+ tokens/,
  );
});

test("a date is an error on its own tool, and a default stays optional", () => {
  const module = `import { z } from "zod";
export const tide = z.object({ days: z.number().default(3) });
export const log = z.object({ at: z.date() });`;
  const { status, stdout } = convert("tools.ts", module, "--target", "anthropic", "--json");
  const { tools, problems } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(tools).toMatchObject([
    { name: "tide", input_schema: { properties: { days: { default: 3 } } } },
  ]);
  expect(tools[0].input_schema.required).toBeUndefined();
  expect(problems).toMatchObject([
    { tool: "log", message: expect.stringMatching(/^tools.ts:3:.*iso/i) },
  ]);
});

test.each([
  ['{"tools": [\n{"name": }', ["--target", "mcp"], "tools.json:2:10: Invalid JSON"],
  ["[]", ["--target", "mcp"], "No tools were found"],
  [TIDE, ["--target", "nobody"], "openai-strict"],
  [TIDE, [], "--target"],
])("refuses %j with %j", (text, flags, cause) => {
  expect(convert("tools.json", text, ...flags)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});
