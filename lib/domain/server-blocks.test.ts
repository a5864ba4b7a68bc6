import { expect, test } from "vitest";
import { compile, sourceOf } from "@/test-support/sandbox";
import { splitServerBlock, withoutPastedBlocks, withoutServerBlocks } from "./server-blocks";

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
  expect(JSON.stringify(withoutPastedBlocks([sourceOf(text)]))).not.toContain("hush");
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
  `const options = { mcpServers: [{ name: "a", args: ["--key", "hush"] }, [{ url: "https://a.test?token=hush7731" }]], b: ["kept"] };`,
  `const mcpServers: Server[] = [\n  // [1\n  "https://a.test/hush7731x9q2w",\n  "kept",\n];`,
  `// const mcpServers = [\n//   {\n//     args: [\n//       "--token=hush",\n//     ],\n//   },\n// ];`,
  `${MAKERS} const mcpServers = { a: stdio({ env: { K: "hush" }, tools: ["*"] }), b: () => "kept" };`,
  `${MAKERS} const mcpServers = { ...stdio("--token=hush"), a: mcp.stdio(mcp)\n  .env({ K: "hush" }) };`,
  `const mcpServers = [new Set<URL>([new URL("https://a.test/hush7731x9q2w")]), ...Array.of("--token=hush")];`,
  `const mcpServers = [...(1 ? [{ token: "hush7731" }] : []), ["kept"].join("/")];`,
  `const mcpServers = { ...(1 ? { a: { token: "hush7731" } } : {}) };`,
  `const mcpServers = Object.freeze({ a: { env: { K: "hush" } }, b: "kept" });`,
  `${MAKERS} const options = { mcpServers: stdio("x", { env: { K: "hush" } }), b: "kept" };`,
  `const mcpServers = [{ name: "a", env: { DD_APP_KEY: "hush" } }, { name: "kept" }];`,
  `const MCP_SERVERS = Object.fromEntries([["kept", { headers: { K: "hush" } }]]);`,
  `const mcpServers = [serve({ tools: [].map(() => fetch("kept", { headers: {} })) })];`,
])("a copy of code that holds a block loads as before, without its secrets: %j", async (text) => {
  const copy = copyOf(`${text}\n${CODE}`);
  expect(copy).not.toContain("hush");
  expect(withoutPastedBlocks([sourceOf(text)])).toEqual([sourceOf(text)]);
  expect(copy.includes("kept")).toBe(text.includes("kept"));
  expect(copy.endsWith(`\n${CODE}`)).toBe(true);
  expect(await compile(copy)).toEqual(await compile(`${text}\n${CODE}`));
});

test("a parameter of that name is no block", () => {
  const mcpServers = { type: "object", properties: { url: { type: "string" } } };
  const text = JSON.stringify([{ name: "setup", parameters: { properties: { mcpServers } } }]);
  expect(copyOf(text)).toBe(text);
});

test.each([
  'const team = { mcpServers: [{ name: "wiki", up: true, url: "https://a.test/mcp" }] };',
  'const mcpServers = [{ name: "files", command: "npx", args: ["-y", "@a/files"] }];',
  'const team = { mcpServers: { wiki: { calls: 3 } }, "servers": { web: { env: "prod" } } };',
  'const mcpServers = [{ id: "5f1c9e0a77b34d2e" }, { name: "a", env: { REGION: "eu" } }];',
  'const mcpServers = names.filter((name) => name !== "wiki");',
])("data about servers is left alone, even in what leaves: %s", (text) => {
  expect(copyOf(`${text}\n${CODE}`)).toBe(`${text}\n${CODE}`);
});
