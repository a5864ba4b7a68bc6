import { afterAll, expect, test } from "vitest";
import { isDocument } from "@/lib/sandbox/is-document";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "./compile";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const compile = (text: string) =>
  compileSources([{ kind: "files", id: "s", files: [{ path: "tools.ts", text }] }], sandbox);
const SCHEMA = "inputSchema: z.object({ port: z.string() })";

test.each(
  Object.entries({
    "a description that is a function": `export const a = { name: "tide", description: async () => "Tides", ${SCHEMA} };`,
    "one that takes options": `export const a = { name: "tide", description: ({ beta }) => (beta ? "New" : "Tides"), ${SCHEMA} };`,
    "a context that is only passed on, and a title as the name": `const text = (_context = {}) => "Tides";
    export default (context) => ({ method: "tide", name: "Get Tide", description: text(context), ${SCHEMA} });`,
    "a text that is added to": `export function add(server, { note = "s" }) { let text = "Tide"; text += note;
    server.registerTool("tide", { description: text, ${SCHEMA} }, () => 1); }`,
    "a helper that is given the server": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    function add(server, name, description) { server.registerTool(name, { description, ${SCHEMA} }, () => 1); }
    export function start() { const server = new McpServer({}); add(server, "tide", "Tides"); }`,
    "an MCP task": `export const add = (server) => server.experimental.tasks.registerToolTask("tide", { description: "Tides", ${SCHEMA} }, {});`,
    "Mastra's key": `import { createTool } from "@mastra/core/tools";
    const made = createTool({ id: "get-tide", description: "Tides", ${SCHEMA} });
    export const agent = new Agent({ tools: { tide: made } });`,
  }),
)("%s", async (_, text) => {
  const { tools, problems } = await compile(text);
  expect(tools).toMatchObject([
    { name: "tide", description: "Tides", inputSchema: { required: ["port"] } },
  ]);
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
});

test("a text that would have a gap is still an error", async () => {
  const { tools, problems } = await compile(
    `export const make = (user) => ({ name: "tide", description: "Tides for " + user.name, ${SCHEMA} });`,
  );
  expect([tools, problems]).toMatchObject([
    [],
    [{ severity: "error", tool: "tide", isOurLimit: true }],
  ]);
});

test("tools that are made from what only the application has are not dropped in silence", async () => {
  const { problems } = await compile(`export function add(server, routes) {
    server.registerTool("tide", { description: "Tides" }, () => 1);
    for (const route of routes) server.registerTool(route.id, { description: route.text }, () => 1); }`);
  expect(problems).toMatchObject([{ isOurLimit: true, place: { line: 3 } }]);
});

test("pasted Python is told the ways that work", async () => {
  const { problems } = await compile(
    'from agents import function_tool\n\n@function_tool\ndef tide():\n    """Tides"""\n',
  );
  expect(problems).toMatchObject([
    { message: expect.stringMatching(/whetstone watch -- python.*mcpServers/) },
  ]);
});

test.each([
  "#!/usr/bin/env node\nserver.tool('tide', () => 1);",
  "tide: tool({ description: 'Tides' }),",
  "'get-tide': ai.tool({\n  description: 'Tides',\n}),",
  "name: 'tide',\ndescription: 'Tides',\ninputSchema: z.object({}),",
])("%j is code", (text) => {
  expect(isDocument({ path: "tools.ts", text })).toBe(false);
});
