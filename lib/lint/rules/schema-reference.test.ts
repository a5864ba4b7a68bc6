import { expect, it } from "vitest";
import { z } from "zod/v3";
import { zodToJsonSchema } from "zod-to-json-schema";
import { taking, testRule } from "@/test-support/lint-rule";
import { sourceLinter } from "@/test-support/lint-source";

const lintFile = sourceLinter("schema-reference");
const toSibling = taking({ from: { type: "string" }, to: { $ref: "#/properties/from" } });

testRule("schema-reference", {
  valid: [
    [taking({ to: { $ref: "#/$defs/port" }, next: { $ref: "#" } }, { $defs: { port: {} } })],
    { target: "anthropic", tools: [toSibling] },
  ],
  invalid: [
    [
      [toSibling],
      "warning: In `tide`, `to` (`#/properties/from`) is sent by your agent as a `$ref`",
    ],
    [{ target: "openai-strict", tools: [toSibling] }, /^error/],
    [[{ ...toSibling, strict: true }], /^error/],
  ],
});

const HEAD = `import { z } from "zod/v3"; import { zodToJsonSchema } from "zod-to-json-schema";
  const Port = z.string(); const shape = { from: Port, to: Port };`;
const converted = (options) =>
  `${HEAD} export const tools = [{ name: "plan", description: "Plans", parameters: zodToJsonSchema(z.object(shape)${options}) }];`;

it("names the reference that the real converter writes, where ours inlines it", async () => {
  const Port = z.string();
  const { $ref } = zodToJsonSchema(z.object({ from: Port, to: Port })).properties.to;
  const served = `${HEAD} import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    const server = new McpServer({ name: "s", version: "1" });
    server.registerTool("plan", { description: "Plans", inputSchema: shape }, async () => ({}));`;
  for (const code of [converted(""), served]) {
    expect(await lintFile("tools.ts", code)).toEqual([
      expect.stringContaining(`In \`plan\`, \`to\` (\`${$ref}\`)`),
    ]);
  }
});

it("is silent where the user's converter inlines too", async () => {
  const aiSdk = `${HEAD} export const plan = tool({ description: "Plans", inputSchema: z.object(shape) });`;
  expect(await lintFile("tools.ts", aiSdk)).toEqual([]);
  expect(await lintFile("tools.ts", converted(', { $refStrategy: "none" }'))).toEqual([]);
});
