// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are users' code
import { expect, it } from "vitest";
import { compile, converse } from "@/test-support/sandbox";

const SHAPE = "{ port: z.string() }";
const ZOD = `z.object(${SHAPE})`;
const JSON_SCHEMA =
  '{ type: "object", properties: { port: { type: "string" } }, required: ["port"] }';
const RUN = "async ({ port }) => `High at ${port}`";
const MCP_RUN = 'async ({ port }) => ({ content: [{ type: "text", text: `High at ${port}` }] })';
const BODY = `description: "Tides", inputSchema: ${ZOD}, execute: ${RUN}`;

/** Each defines the same tool. */
const WITH_HANDLERS = {
  "AI SDK": `import { tool } from "ai"; export const tide = tool({ ${BODY} }), other = 1;`,
  "AI SDK 4, under another import name": `import { tool as t } from "ai";
    const tide = t({ description: "Tides", parameters: ${ZOD}, execute: ${RUN} });`,
  "jsonSchema()": `import { jsonSchema, tool } from "ai";
    const tide = tool({ description: "Tides", inputSchema: jsonSchema<{ port: string }>(${JSON_SCHEMA}), execute: ${RUN} });`,
  "zodSchema()": `import { zodSchema } from "ai";
    const tide = tool({ description: "Tides", inputSchema: zodSchema(${ZOD}), execute: ${RUN} });`,
  "a route handler": `import { openai } from "@ai-sdk/openai"; import { streamText, tool } from "ai";
    export async function POST(req: Request) {
      const { messages } = await req.json();
      const inputSchema = ${ZOD};
      try {
        function say(port: string) { return "High at " + port; }
        return streamText({ model: openai("x"), messages, tools: {
          tide: tool({ description: "Tides", inputSchema, execute: ({ port }) => say(port) }),
        } });
      } catch {}
    }`,
  "a plain object among tools": `import { generateText } from "ai";
    const result = await generateText({ tools: { tide: { ${BODY} } satisfies Tool } });`,
  "a key that differs from the variable": `const tideTool = tool({ ${BODY} }); export const all = { tide: tideTool } as const;`,
  "a factory that is never called": `export const tide = ({ session }: Props) => tool({ ${BODY} });`,
  "a factory named where it is used": `function makeTide(user) { return tool({ ${BODY} }); }
    export const POST = (user) => streamText({ tools: { tide: makeTide(user) } });`,
  "a factory's arguments": `const make = (description, execute) => tool({ description, inputSchema: ${ZOD}, execute });
    export const tide = make("Tides", ${RUN});`,
  "a table": `const table = [{ name: "tide", description: "Tides", schema: ${ZOD}, run: ${RUN} }];
    export const tools = Object.fromEntries(table.map((row) =>
      [row.name, tool({ description: row.description, inputSchema: row.schema, execute: row.run })]));`,
  "a wrapper of the user's own": `import { defineTool } from "./define";
    export default defineTool({ name: "tide", ${BODY} });`,
  "a generator": `const tide = tool({ description: "Tides", inputSchema: ${ZOD},
    async *execute({ port }) { yield "Looking"; yield "High at " + port; } });`,
  "CommonJS with a shebang": `#!/usr/bin/env node\nconst { z } = require("zod"); const { tool } = require("ai");
    module.exports = { tide: tool({ ${BODY} }) };`,
  "JSX, enums and decorators": `enum Kind { Tide = "Tides" }
    class View { @bound render() { return <b>{import.meta.url}</b>; } }
    const tide = tool({ description: Kind.Tide, inputSchema: ${ZOD}, execute: ${RUN} });`,
  "a Markdown fence": `\`\`\`ts\nconst tide = tool({ ${BODY} });\n\`\`\``,
  "a fragment of a call": `tools: {\n  tide: tool({ ${BODY} }),\n},`,
  "a fragment of an object": `tide: tool({\n  ${BODY},\n}),`,
  "`z` from another package": `import { z, genkit } from "genkit"; const tide = tool({ ${BODY} });`,
  "a member of a require": `const z = require("zod").z; const tide = tool({ ${BODY} });`,
  "Zod Mini": `import * as z from "zod/mini"; const tide = tool({ ${BODY} });`,
  "OpenAI zodFunction": `import { zodFunction } from "openai/helpers/zod";
    const tools = [zodFunction({ name: "tide", description: "Tides", parameters: ${ZOD}, function: ${RUN} })];`,
  "OpenAI Agents": `import { Agent, tool } from "@openai/agents";
    const t = tool({ name: "tide", description: "Tides", parameters: ${ZOD}, execute: ${RUN} });
    export const agent = new Agent({ name: "Pilot", instructions: "Help", tools: [t] });`,
  Mastra: `import { createTool, createStep } from "@mastra/core";
    export const t = createTool({ id: "tide", ${BODY} });
    const step = createStep({ id: "step", ${BODY} });`,
  "Mastra's context": `const t = createTool({ id: "tide", description: "Tides", inputSchema: ${ZOD},
    execute: async ({ context }) => "High at " + context.port });`,
  LangChain: `import { tool } from "@langchain/core/tools";
    const t = tool(${RUN}, { name: "tide", description: "Tides", schema: ${ZOD} });`,
  "LangChain's DynamicStructuredTool": `import { DynamicStructuredTool } from "@langchain/core/tools";
    const t = new DynamicStructuredTool({ name: "tide", description: "Tides", schema: ${ZOD}, func: ${RUN} });`,
  "a LangChain class": `import { StructuredTool } from "@langchain/core/tools";
    export class Tide extends StructuredTool { name = "tide"; description = "Tides"; schema = ${ZOD};
      word = "High"; async _call({ port }) { return this.word + " at " + port; } }`,
  "LangChain's artifact": `const t = tool(async ({ port }) => ["High at " + port, { metres: 6 }],
    { name: "tide", description: "Tides", schema: ${ZOD}, responseFormat: "content_and_artifact" });`,
  "Mastra's runtime context": `const t = createTool({ id: "tide", description: "Tides", inputSchema: ${ZOD},
    execute: async ({ context, runtimeContext }) => runtimeContext.set("word", "High at ").get("word") + context.port });`,
  "the Agents SDK's run context": `const t = tool({ name: "tide", description: "Tides", parameters: ${ZOD},
    execute: async ({ port }, run) => (run.context.word = "High at ") + port });`,
  Genkit: `import { genkit } from "genkit"; const ai = genkit({});
    ai.defineTool({ name: "tide", description: "Tides", inputSchema: ${ZOD} }, ${RUN});`,
  "MCP registerTool": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    const server = new McpServer({ name: "s", description: "A server" });
    server.registerTool("tide", { title: "T", description: "Tides", inputSchema: ${SHAPE} }, ${MCP_RUN});
    server.registerPrompt("p", { description: "P", argsSchema: ${SHAPE} }, () => {});
    async function main() { await server.connect(); }
    main().catch((error) => { console.error(error); process.exit(1); });`,
  "MCP with its config apart": `const config = { description: "Tides", inputSchema: ${SHAPE} };
    export function register(server) { server.registerTool("tide", config, ${MCP_RUN}); }`,
  "MCP tool in a class": `import { McpAgent } from "agents/mcp";
    export class Agent extends McpAgent { async init() {
    this.server.tool("tide", "Tides", ${SHAPE}, { readOnlyHint: true }, ${MCP_RUN}); } }`,
  "MCP tools in a loop": `const rows = [["tide", "Tides"]];
    export function register(server) { for (const [name, text] of rows) server.tool(name, text, ${SHAPE}, ${MCP_RUN}); }`,
  "MCP with an adapter": `export const tools = [{ name: "tide", description: "Tides", schema: ${ZOD}, handler: ${RUN} }];
    export const register = (server, t) => server.tool(t.name, t.description, t.schema.shape, t.handler);`,
};

const WITHOUT_HANDLERS = {
  "a bare schema beside its helpers": `const Port = z.string(); const Base = z.object({ port: Port });
    const tide = Base.extend({}).describe("Tides"); export function run(input) { tide.parse(input); }`,
  "a map of bare schemas": `export const tools = { tide: ${ZOD}.describe("Tides") };`,
  "an exported helper schema": `export const Input = ${ZOD}; export const Row = z.object({ a: z.string() });
    export type Row = z.infer<typeof Row>;
    const tide = tool({ description: "Tides", inputSchema: Input });`,
  "OpenAI with zodToJsonSchema": `import { zodToJsonSchema } from "zod-to-json-schema"; const Input = ${ZOD};
    const tools: Tool[] = [{ type: "function", function: { name: "tide", description: "Tides", parameters: zodToJsonSchema(Input, "input") } }];`,
  "OpenAI Responses with z.toJSONSchema": `import { client } from "./client"; client.responses.create({
    tools: [{ type: "function", name: "tide", description: "Tides", parameters: z.toJSONSchema(${ZOD}) }],
    text: { format: { type: "json_schema", name: "answer", description: "A", schema: ${JSON_SCHEMA} } } });`,
  "schemas mapped to OpenAI's shape": `const schemas = { tide: ${ZOD}.describe("Tides") };
    const tools = Object.entries(schemas).map(([name, schema]) =>
      ({ type: "function", function: { name, description: schema.description, parameters: z.toJSONSchema(schema) } }));`,
  "a helper that builds OpenAI's shape": `const toTool = (name, description, schema) =>
      ({ type: "function", function: { name, description, parameters: zodToJsonSchema(schema) } });
    const Input = ${ZOD}; export const tools = [toTool("tide", "Tides", Input)];`,
  "a JavaScript list": `[{ name: "tide", description: "Tides", input_schema: z.toJSONSchema(${ZOD}) }]`,
  "a lone JavaScript object": `{\n name: "tide", description: "Tides", parameters: ${ZOD}\n}`,
  Gemini: `import { Type } from "@google/genai"; const declaration = { name: "tide", description: "Tides",
    parameters: { type: Type.OBJECT, properties: { port: { type: Type.STRING } }, required: ["port"] } };`,
  "MCP's list handler": `import { server, ListTools } from "./server";
    server.setRequestHandler(ListTools, async () => ({ tools: [{ name: "tide", description: "Tides", inputSchema: ${JSON_SCHEMA} }] }));`,
};

it.each(Object.entries({ ...WITH_HANDLERS, ...WITHOUT_HANDLERS }))("reads %s", async (_, text) => {
  const inputSchema = {
    type: "object",
    properties: { port: { type: "string" } },
    required: ["port"],
  };
  const { tools, problems } = await compile(text);
  expect({ tools, problems }).toMatchObject({
    tools: [{ name: "tide", description: "Tides", inputSchema }],
    problems: [],
  });
});

it.each(Object.entries(WITH_HANDLERS))("runs %s", async (_, text) => {
  const { call } = await converse(text);
  expect(await call("tide", { port: "Brest" })).toEqual({ ok: true, value: "High at Brest" });
});

it("shares a function's variables between its tools, and knows that it has no arguments", async () => {
  const { call, spec } = await converse(`export function POST({ user }) {
    const cart = [];
    return streamText({ tools: {
      add: tool({ description: "Add", execute: () => cart.push(1) }),
      count: tool({ description: "Count", execute: () => cart.length }),
      me: tool({ description: "Me", execute: () => user.name }),
    } });
  }`);
  await call("add");
  expect(await call("count")).toEqual({ ok: true, value: 1 });
  expect(spec("me").mockReason).toMatch(/`user`, which only has a value when the application runs/);
});

it("follows `import * as` to what each member needs", async () => {
  const { call, spec } = await converse({
    "tools.ts": `import * as api from "./api";
      const far = tool({ description: "Far", execute: () => api.ask() });
      const near = tool({ description: "Near", execute: () => api.know() });`,
    "api.ts": `import buoy from "buoy-client";
      export function ask() { try { return buoy.read(); } catch { return "No signal"; } }
      export const know = () => "Calm";`,
  });
  expect(spec("far").mockReason).toMatch(/"buoy-client"/);
  expect(await call("near")).toEqual({ ok: true, value: "Calm" });
});

it.each([
  `const t = new DynamicTool({ name: "tide", description: "Tides", func: (port) => "High at " + port });`,
  `const t = tool((port) => "High at " + port, { name: "tide", description: "Tides" });`,
  `const t = tool((port) => "High at " + port, { name: "tide", description: "Tides", schema: z.string() });`,
  `import { Tool } from "@langchain/core/tools"; class Tide extends Tool { name = "tide"; description = "Tides";
    word = "High at "; _call(port) { return this.word + port; } }`,
])("gives a LangChain tool that takes one text that text: %#", async (text) => {
  const { call, spec } = await converse(text);
  expect(spec("tide").inputSchema.properties).toEqual({ input: { type: "string" } });
  expect(await call("tide", { input: "Brest" })).toEqual({ ok: true, value: "High at Brest" });
});

it("gives MCP handlers what they report through, first if they have no schema", async () => {
  const { call } = await converse(`export function register(server) {
    server.tool("bare", "Bare", async ({ signal }) => signal.aborted);
    server.registerTool("slow", { description: "Slow", inputSchema: {} },
      async (_, { sendNotification }) => { await sendNotification({}); return "Done"; });
  }`);
  expect(await call("bare")).toEqual({ ok: true, value: false });
  expect(await call("slow")).toEqual({ ok: true, value: "Done" });
});

it.each([[["high"]], [["high", "low"]], [["plain", "high", "low"]]])(
  "tools that spread shared parts are found under their own names: %j",
  async (names) => {
    const definitions = names.map((name) => {
      const config = `{ ...shared, execute: () => "${name}" }`;
      return `export const ${name} = ${name === "plain" ? config : `tool(${config})`};`;
    });
    const text = `const shared = { description: "Tides", inputSchema: ${ZOD} };\n${definitions.join("\n")}`;
    expect((await compile(text)).tools.map(({ name }) => name)).toEqual(names);
    const { call } = await converse(text);
    for (const name of names) expect((await call(name, { port: "Cork" })).value).toBe(name);
  },
);
