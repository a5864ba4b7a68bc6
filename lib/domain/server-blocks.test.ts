import { expect, test } from "vitest";
import { compile, sourceOf } from "@/test-support/sandbox";
import { splitServerBlock, withoutServerBlocks } from "./server-blocks";

const CODE = 'export const ping = tool({ description: "Ping", inputSchema: z.object({}) });\n';
const BLOCK = JSON.stringify({ mcpServers: { a: { command: "x", env: { K: "hush}" } } } }, null, 2);
const YAML = "mcpServers:\n  a:\n    command: x\n\n    env:\n      K: hush\n";
const MAKERS = "const stdio = () => ({ env() {} }), mcp = { stdio };";
const copyOf = (text: string) => withoutServerBlocks([sourceOf(text)])[0].files[0].text;

test.each([
  `${CODE}\n${BLOCK}`,
  `${BLOCK}\n\n${CODE}`,
  `${CODE}\n${BLOCK}\n`.replaceAll("\n", "\r\n"),
  `${CODE}\`\`\`json\n${BLOCK}\n\`\`\`\n`,
  `${CODE}${BLOCK.slice(1, -1).trim()},\n`,
  `${CODE}${YAML}`,
  `${CODE}mcpServers:\n- name: a\n  args: [hush]\n`,
])("a block beside code is taken out of it: %j", (text) => {
  const { rest, block } = splitServerBlock({ path: "tools.ts", text });
  expect(rest.text.trim()).toBe(CODE.trim());
  expect(block.text).toContain("hush");
  expect(copyOf(text)).not.toContain("hush");
  expect(copyOf(text).split("\n")).toHaveLength(text.split("\n").length);
});

test.each([
  `const config: Config = ${BLOCK};`,
  `const mcpServers: Record<string, Server> = { a: { headers: { "X-Team": "hush" } } };`,
  `const mcpServers = {\n  // 1) ours\n  a: { args: ["hush"] },\n  // (2\n  b: { args: ["hush"] },\n};`,
  BLOCK.replace(/^/gm, "// "),
  `/*\n${BLOCK.replace(/^/gm, " * ")}\n */`,
  `const options = { mcpServers: { own: serve({ name: "kept", tools: [] }), a: { args: ["hush"] } } };`,
  `const options = { mcpServers: [{ name: "a", args: ["hush"] }, [{ url: "hush" }]], b: ["kept"] };`,
  `const mcpServers: Server[] = [\n  // [1\n  "https://a.test/hush",\n  "kept",\n];`,
  `// const mcpServers = [\n//   {\n//     args: [\n//       "hush",\n//     ],\n//   },\n// ];`,
  `${MAKERS} const mcpServers = { a: stdio({ env: { K: "hush" }, tools: ["*"] }), b: () => "kept" };`,
  `${MAKERS} const mcpServers = { ...stdio("hush"), a: mcp.stdio(mcp)\n  .env({ K: "hush" }) };`,
  `const mcpServers = [new Set<URL>([new URL("https://a.test/hush")]), ...Array.of("hush")];`,
  `const mcpServers = [...(1 ? [{ url: "hush" }] : []), ["kept"].join("/")];`,
  `const mcpServers = { ...(1 ? { a: { url: "hush" } } : {}) };`,
  `const mcpServers = [serve({ tools: [].map(() => fetch("kept", { headers: {} })) })];`,
])("a copy of code that holds a block loads as before, without its secrets: %j", async (text) => {
  const copy = copyOf(`${text}\n${CODE}`);
  expect(copy).not.toContain("hush");
  expect(copy.includes("kept")).toBe(text.includes("kept"));
  expect(copy.endsWith(`\n${CODE}`)).toBe(true);
  expect(await compile(copy)).toEqual(await compile(`${text}\n${CODE}`));
});

test("a parameter of that name is no block", () => {
  const mcpServers = { type: "object", properties: { url: { type: "string" } } };
  const text = JSON.stringify([{ name: "setup", parameters: { properties: { mcpServers } } }]);
  expect(copyOf(text)).toBe(text);
});
