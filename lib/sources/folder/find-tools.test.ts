// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are code
import { afterAll, describe, expect, test } from "vitest";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "../compile";
import { findTools } from "./find-tools";
import { folderOf } from "./folder";
import { groupTools } from "./group-tools";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

async function find(files: Record<string, string>, start = "") {
  const folder = folderOf(Object.keys(files), async (path) => files[path]);
  const { groups, warnings } = await findTools(folder, start, groupTools);
  const loaded = {};
  for (const { source } of groups) {
    const { tools, problems } = await compileSources([source], sandbox);
    loaded[source.group.name] = {
      ...source.group,
      tools,
      problems,
      names: tools.map(({ name }) => name),
    };
  }
  const names = Object.fromEntries(
    Object.entries(loaded).map(([name, group]) => [name, group.names]),
  );
  return { groups: loaded, names, warnings };
}

const AI = 'import { generateText, tool } from "ai"; import { z } from "zod";\n';
const MCP =
  'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; import { z } from "zod";\n';
const define = (about: string) =>
  `tool({ description: "${about}", inputSchema: z.object({}), execute: async () => 1 })`;
const moduleOf = (name: string) => `${AI}export const ${name} = ${define(name)};`;
const register = (name: string) =>
  `server.registerTool("${name}", { description: "${name}" }, () => 1);`;

describe("which files are searched", () => {
  test("ignored, installed, built and test files are left out", async () => {
    const { names } = await find({
      ".gitignore": "generated/\n*.local.ts\n",
      "package.json": '{"name": "harbour"}',
      "src/.gitignore": "!kept.local.ts\n",
      "src/tide.ts": moduleOf("tide"),
      "src/kept.local.ts": moduleOf("kept"),
      ...Object.fromEntries(
        [
          "a.local.ts",
          "generated/a.ts",
          "node_modules/x/a.js",
          "dist/a.js",
          "src/a.test.ts",
          "src/__tests__/a.ts",
        ].map((path) => [path, moduleOf("unwanted")]),
      ),
    });
    expect(names).toEqual({ harbour: ["kept", "tide"] });
  });

  test("a published package, which has only its build, is searched there", async () => {
    const server = `${MCP}const server = new McpServer({ name: "tides" }); ${register("tide")}`;
    expect((await find({ "dist/index.js": server })).names).toEqual({ tides: ["tide"] });
  });

  test("imports lead through workspaces and each package's own aliases, also out of the folder", async () => {
    const config = '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}';
    const { groups } = await find(
      {
        "package.json": '{"workspaces": ["*"]}',
        "kit/package.json":
          '{"name": "@acme/kit", "exports": {"./tools": {"import": "./dist/tools.js"}}}',
        "kit/tsconfig.json": config,
        "kit/src/text.ts": 'export const text = "Tides";',
        "kit/src/tools.ts": `${AI}import { text } from "@/text";\nexport const tide = tool({ description: text, inputSchema: z.object({}) });`,
        "web/package.json": '{"name": "web"}',
        "web/tsconfig.json": config,
        "web/src/text.ts": 'export const text = "Wind";',
        "web/src/chat.ts": `${AI}import { tide } from "@acme/kit/tools";\nimport { text } from "@/text";
          const wind = tool({ description: text, inputSchema: z.object({}) });
          export const ask = () => generateText({ model, tools: { tide, wind } });`,
      },
      "web",
    );
    expect(
      Object.fromEntries(groups.ask.tools.map((tool) => [tool.name, tool.description])),
    ).toEqual({
      tide: "Tides",
      wind: "Wind",
    });
  });

  test("quotes in a list of imports hide no file", async () => {
    const { names } = await find({
      "agent.ts": `${AI}import * as all from "./all";
        import {
          wind, // The harbour's own gauge.
        } from "./wind";
        export const harbour = () => generateText({ tools: { ...all, wind } });`,
      "all.ts": 'export { tide as "high-tide" } from "./tide";',
      "tide.ts": moduleOf("tide"),
      "wind.ts": moduleOf("wind"),
    });
    expect(Object.keys(names)).toEqual(["harbour"]);
    expect(names.harbour).toHaveLength(2);
  });

  test("a package that asks for Zod 4 gets it, whatever its code looks like", async () => {
    const { names } = await find({
      "package.json": '{"name": "harbour", "dependencies": {"zod": "^4.1.0"}}',
      "tide.ts": `import { z } from "zod";
        const zodToJsonSchema = (shape) => z.object(shape).toJSONSchema();
        export const tide = { name: "tide", description: "Tide", inputSchema: zodToJsonSchema({ port: z.string() }) };`,
    });
    expect(names).toEqual({ harbour: ["tide"] });
  });

  test("Markdown and SQL are imported as text, and other files hide no tool", async () => {
    const { groups } = await find({
      "tide.md": "# Tides\nimport `nothing`",
      "tide.sql": "select 1",
      "logo.png": "",
      "a.ts": `${AI}import about from "./tide.md?raw";\nimport query from "./tide.sql";\nimport logo from "./logo.png";\nimport "./a.css";
        export const tide = tool({ description: about, inputSchema: z.object({}), execute: () => query });`,
    });
    expect(groups.tools).toMatchObject({
      problems: [],
      tools: [{ description: "# Tides\nimport `nothing`", implementation: "code" }],
    });
  });

  test("a list of tools in JSON is found, and a list of servers is never started", async () => {
    const { names } = await find({
      "tools.json":
        '[{"name": "tide", "description": "Tides", "input_schema": {"type": "object"}}]',
      "mcp.json": '{"mcpServers": {"a": {"command": "false"}}}',
    });
    expect(names).toEqual({ "tools.json": ["tide"] });
  });
});

describe("groups", () => {
  test("each agent has the tools that it offers, under its own keys, and its prompt", async () => {
    const mastra = 'import { Agent } from "@mastra/core/agent";\nimport * as all from "./tools";\n';
    const { groups, names } = await find({
      "tools.ts": `import { createTool } from "@mastra/core/tools"; import { z } from "zod";
        const make = (id) => createTool({ id, description: \`About \${id}\`, inputSchema: z.object({}) });
        export const tide = make("get-tide"), wind = make("get-wind");
        export const spare = createTool({ id: "spare-one", description: "Spare", inputSchema: z.object({}) });`,
      "prompts.ts": 'const who = "a pilot"; export const PILOT = `\nYou are ${who}.\n`.trim();',
      "pilot.ts": `${mastra}import { PILOT } from "./prompts";
        export const a = new Agent({ name: "Pilot", instructions: PILOT, tools: { tideTool: all.tide, wind: all.wind } });`,
      "guide.ts": `${mastra}export const guide = (user) => new Agent({ instructions: \`Help \${user.name}.\`, tools: { water: all.tide } });`,
    });
    expect(names).toEqual({
      Pilot: ["tideTool", "wind"],
      guide: ["water"],
      "other tools": ["spare-one"],
    });
    expect(groups.Pilot).toMatchObject({
      system: "You are a pilot.",
      entries: ["pilot.ts", "tools.ts"],
    });
    expect(groups.guide).toMatchObject({ system: "Help ${user.name}.", isSystemPartial: true });
  });

  test("the tools of an agent inside a handler are not the server's", async () => {
    const { names } = await find({
      "wrap.ts": `${AI}export const wrap = (it) => tool({ description: it.description, inputSchema: it.parameters, execute: it.execute });`,
      "helper.ts": `${AI}import { wrap } from "./wrap";
        const own = wrap({ description: "Own", parameters: z.object({}), execute: () => 1 });
        export const helper = () => generateText({ model, tools: { whoami: own } });`,
      "more.ts": `export function addMore(server) { ${register("whoami")} }`,
      "server.ts": `${MCP}import { helper } from "./helper";\nimport { addMore } from "./more";
        export function create() {
          const server = new McpServer({ name: "harbour" });
          server.registerTool("search", { description: "Search" }, () => helper());
          addMore(server);
        }`,
    });
    expect(names).toEqual({ helper: ["whoami"], harbour: ["search", "whoami"] });
  });

  test("two servers in one file stay apart, and a file that imports one adds to it", async () => {
    const two = `${MCP}const a = new McpServer({ name: "a" }), c = 1;\nconst b = new McpServer({ name: "b" });
      a.tool("one", "One", () => 1); b.tool("two", "Two", () => 2);`;
    expect((await find({ "two.ts": two })).names).toEqual({ a: ["one"], b: ["two"] });
    const { names } = await find({
      "server.ts": `${MCP}export const server = new McpServer({ name: "tides" });`,
      "tide.ts": `import { server } from "./server";\n${register("tide")}`,
    });
    expect(names).toEqual({ tides: ["tide"] });
  });
});

describe("the ways in which servers are written", () => {
  test("a method of the user's own that takes a name, a definition and a handler", async () => {
    const { names } = await find({
      "package.json": '{"name": "harbour"}',
      "tools.ts": `import { z } from "zod";
        export function registerTides(context) {
          context.portTool("high_tide", { description: "High", inputSchema: z.object({}) }, () => 1);
          context.portTool("low_tide", { description: "Low", inputSchema: z.object({}) }, () => 0);
        }`,
    });
    expect(names).toEqual({ harbour: ["high_tide", "low_tide"] });
  });

  test("a server offers neither its resources nor a definition that it uses only for the handler", async () => {
    const { groups } = await find({
      "server.ts": `${MCP}import { tide } from "./tide";
        const server = new McpServer({ name: "harbour" });
        tide.connect();
        server.tool("tide", { port: z.string() }, () => tide.execute());
        export const charts = [{ uriTemplate: "chart:///{id}", name: "Sea chart", description: "A chart", parameters: {} }];`,
      "tide.ts":
        'export const tide = { name: "tide", description: "Inner", schema: {}, connect() {}, execute: () => 1 };',
    });
    expect(Object.keys(groups)).toEqual(["harbour"]);
    expect(groups.harbour.tools).toMatchObject([{ inputSchema: { required: ["port"] } }]);
  });

  test("a table that a loop registers, with the descriptions of its schemas", async () => {
    const { groups } = await find({
      "server.ts": `${MCP}const server = new McpServer({ name: "harbour" });
        const table = [{ name: "tide", schema: z.object({}).describe("Tides"), handler: () => 1 }];
        for (const { name, schema, handler } of table)
          server.tool(name, schema.description, schema.shape, handler);`,
    });
    expect(groups.harbour.tools).toMatchObject([{ name: "tide", description: "Tides" }]);
  });

  test("a helper that other files call", async () => {
    const { names } = await find({
      "server.ts": `${MCP}export const server = new McpServer({ name: "tides" });`,
      "add.ts": `import { server } from "./server";
        const add = (name, text, shape) => server.tool(name, text, shape, () => 1);
        export function addGet(options) { return add(options.name, options.description, options.schemaShape); }`,
      "tide.ts":
        'import { addGet } from "./add";\naddGet({ name: "tide", description: "Tides", schemaShape: {} });',
      "wind.ts":
        'import { addGet } from "./add";\nexport function addWind() { addGet({ name: "wind", description: "Wind", schemaShape: {} }); }',
    });
    expect(names).toEqual({ tides: ["tide", "wind"] });
  });

  test("definitions that are registered part by part, whose handlers need a package", async () => {
    const { names } = await find({
      "server.ts": `${MCP}import { ask } from "db";
        const TIDE = { name: "tide", description: "Tides", schema: {} };
        const WIND = { name: "wind", description: "Wind", shape: {}, handler: ask };
        const server = new McpServer({ name: "tides" });
        server.registerTool(TIDE.name, { description: TIDE.description, inputSchema: TIDE.schema }, () => 1);
        server.registerTool(WIND.name, { description: WIND.description, inputSchema: WIND.shape }, () => WIND.handler());`,
    });
    expect(names).toEqual({ tides: ["tide", "wind"] });
  });

  test("a bundle with its packages inside, built twice", async () => {
    const bundle = [
      "// node_modules/zod/v4/classic/external.js\nvar external_exports = {};",
      '// node_modules/kit/index.js\nvar other = { name: "other", description: "Theirs", inputSchema: {} };',
      '// src/index.ts\nvar server = new McpServer({ name: "tides" });',
      'server.registerTool("tide", { description: "Tides", inputSchema: { port: external_exports.string() } }, () => 1);',
    ].join("\n");
    const { groups, names } = await find({ "dist/index.js": bundle, "dist/index.cjs": bundle });
    expect(names).toEqual({ tides: ["tide"] });
    expect(groups.tides.tools).toMatchObject([
      { inputSchema: { required: ["port"] }, place: { line: 7 } },
    ]);
  });
});

describe("what cannot be read is said, and marked as our limit", () => {
  test("a package's tool", async () => {
    const { groups } = await find({
      "graph.ts":
        'import { Search } from "@acme/search";\nconst search = new Search();\nexport const ask = (model) => model.bindTools([search]);',
    });
    expect(groups.ask.problems).toMatchObject([
      { tool: "search", isOurLimit: true, message: expect.stringContaining('"@acme/search"') },
    ]);
  });

  test("Python", async () => {
    const { warnings } = await find({
      "agent.py": "@function_tool\ndef tide(): pass\n",
      "util.py": "x = 1",
    });
    expect(warnings).toEqual([
      expect.stringMatching(/whetstone watch -- python agent\.py.*mcpServers/),
    ]);
  });

  test("a description that needs a package is shown as written, and one that needs a variable as without it", async () => {
    const { groups } = await find({
      "a.ts": `${AI}import dedent from "dedent";
        const isSafe = process.env.SAFE === "1";
        export const tide = tool({ description: dedent\`\n  Tides\n  today\n\`, inputSchema: z.object({ port: z.string() }) });
        export const wind = tool({ description: isSafe ? "Safe" : "Wind", inputSchema: z.object({}), execute: () => 1 });
        export const wave = tool({ description: \`At \${process.env.PORT}\`, inputSchema: z.object({}) });`,
    });
    expect(groups.tools.tools).toMatchObject([
      {
        description: "Tides\ntoday",
        isDescriptionPartial: true,
        inputSchema: { required: ["port"] },
      },
      { description: "Wind", implementation: "none" },
    ]);
    expect(
      groups.tools.problems.map(({ tool, severity, isOurLimit }) => [tool, severity, isOurLimit]),
    ).toEqual([
      ["tide", "warning", true],
      ["wave", "error", true],
      [undefined, "warning", true],
    ]);
  });
});
