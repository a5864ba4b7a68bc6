import { join } from "node:path";
import { asSchema } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { readFromDisk } from "@/lib/cli/input/read-tools";
import { createToolbox } from "@/lib/handlers/toolbox";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { patchSources } from "@/lib/sources/patch";
import { parseJson, stringifyJson } from "@/lib/utils/json";
import { startMockProvider } from "@/test-support/mock-provider";
import { nodeProject } from "@/test-support/node-project";
import { createNativeRuntime } from "./native-runtime";

const IMPORTS = 'import { tool } from "ai"; import { z } from "zod";';
const simple = (name, body) =>
  `export const ${name} = { description: "${name}", inputSchema: {}, execute: async (input, options) => { ${body} } };`;

async function load(files, { type = "module", environment = {} } = {}) {
  const folder = nodeProject(files, type);
  const read = await readFromDisk(join(folder, Object.keys(files)[0]));
  const source = { ...read.source, native: folder };
  const sandbox = createSandbox();
  onTestFinished(sandbox.close);
  sandbox.attach(source, createNativeRuntime({ root: read.root, source }, environment));
  const { tools, problems } = await compileSources([source], sandbox);
  const toolbox = createToolbox({ sources: [source], sandbox, seed: 1 });
  const spec = (name) => tools.find(({ id }) => id === name);
  const logs = [];
  const call = (name, input = {}, signal = new AbortController().signal) =>
    toolbox.execute(spec(name), input, {
      callId: "call-1",
      signal,
      callTool: (inner, given) => call(inner, given),
      onLog: (level, text) => logs.push(`${level}: ${text}`),
      onNotice: ({ message }) => logs.push(message),
    });
  const check = async (name, input) =>
    (await toolbox.validateInput(spec(name), input)).map(({ message }) => message);
  return { tools, problems, spec, call, check, logs, toolbox, source, sandbox };
}

test.each(["module", "commonjs"])("a %s project runs as its application would", async (type) => {
  const { tools, problems, call, logs, toolbox } = await load(
    {
      "src/tools.ts": `import "server-only";
        import { z } from "zod";
        import { Store } from "@/store";
        import query from "./orders.sql";
        import about from "./about.md?raw";
        import legacy from "./legacy.cjs";
        import settings from "./settings.json";
        let store;
        export const tools = { get_order: {
          description: about.trim(),
          inputSchema: z.object({ id: z.string() }),
          execute: async ({ id }) => {
            console.warn("order %s", id);
            return [store.find(id), query, legacy.double(settings.size), process.env.REGION, process.env.KEY];
          },
        } };
        async function main() { await new Promise((done) => setTimeout(done, 50)); store = new Store(); }
        main();`,
      "src/lib/store.ts": `import { readFileSync } from "node:fs";
        const upper = (_target, _key, member) => { const { value } = member;
          member.value = (id) => value(id).toUpperCase(); };
        export class Store { @upper find(id: string) { return readFileSync(id + ".txt", "utf8"); } }`,
      "src/orders.sql": "select 1",
      "src/about.md": "Gets an order.\n",
      "src/legacy.cjs": "module.exports = { double: (n) => 2 * n };",
      "src/settings.json": '{ "size": 2 }',
      "a1.txt": "shipped",
      ".env": "REGION=eu\nKEY=from-file",
      "tsconfig.json":
        '{ "compilerOptions": { "experimentalDecorators": true, "paths": { "@/*": ["./src/lib/*"] } } }',
    },
    { type, environment: { KEY: "from-shell" } },
  );
  expect(problems).toEqual([]);
  expect(tools).toMatchObject([
    { id: "get_order", description: "Gets an order.", place: { file: "tools.ts", line: 9 } },
  ]);
  expect(toolbox.handlerOf(tools[0])).toEqual({ kind: "code", effect: "write" });
  const { value } = await call("get_order", { id: "a1" });
  expect(value).toEqual(["SHIPPED", "select 1", 4, "eu", "from-shell"]);
  expect(logs).toEqual(["warn: order a1"]);
});

test("schemas are converted and checked by the user's own libraries, and values pass exactly", async () => {
  const { spec, check, call } = await load({
    "tools.ts": `${IMPORTS} import * as v from "valibot"; import { z as z3 } from "zod/v3";
      const echo = async (input) => input;
      export const four = tool({ description: "4", inputSchema: z.object({ n: z.int().default(3) }), execute: echo });
      export const three = { name: "three", description: "3", parameters: z3.object({ id: z3.coerce.bigint() }), execute: echo };
      export const even = { name: "even", description: "v", execute: echo,
        inputSchema: v.object({ n: v.pipe(v.number(), v.check((n) => n % 2 === 0, "Give an even number")) }) };
      export const outer = tool({ description: "o", inputSchema: z.object({}), execute: (_, { callTool }) => callTool("four") });`,
  });
  const { $schema: _, ...sent } = await asSchema(z.object({ n: z.int().default(3) })).jsonSchema;
  expect(spec("four").inputSchema).toEqual(sent);
  expect(spec("even").inputSchema).toMatchObject({ properties: { n: { type: "number" } } });
  expect(await check("even", { n: 3 })).toEqual(["`n` cannot be 3: Give an even number."]);
  expect(await check("even", { n: 4 })).toEqual([]);
  expect(await call("outer")).toEqual({ ok: true, value: { n: 3 } });
  const long = '{"id":12345678901234567891}';
  expect(stringifyJson((await call("three", parseJson(long))).value)).toBe(long);
  const rounded = await call("even", parseJson('{"n":12345678901234567891}'));
  expect(rounded.error.code).toBe("INVALID_NUMBER");
});

test("a crash, an uncaught error or an endless loop fails one call, and the next one runs", async () => {
  const { call, check, logs } = await load({
    "tools.ts": `let calls = 0;
      ${simple("count", "return ++calls;")}
      ${simple("quit", "process.exit(3);")}
      ${simple("late", 'setTimeout(() => { throw new Error("late"); }); await new Promise(() => {});')}
      ${simple("spin", "for (;;);")}`,
  });
  expect((await call("count")).value).toBe(1);
  expect((await call("late")).error.message).toBe("late");
  expect((await call("count")).value).toBe(2);
  expect((await call("quit")).error.message).toContain("exited with status 3");
  expect((await call("count")).value).toBe(1);
  expect(logs.at(-1)).toContain("what it kept in its variables is gone");
  expect((await call("spin", {}, AbortSignal.timeout(50))).ok).toBe(false);
  expect(await check("count", {})).toEqual([]);
  expect((await call("count")).value).toBe(1);
});

const STDIO = 'import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";';

test("an MCP server that starts in main() is asked for its tools", async () => {
  const { tools, problems, call, check, logs } = await load(
    {
      "server.ts": `#!/usr/bin/env node
      ${STDIO} import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; import { z } from "zod";
      async function main() {
        const server = new McpServer({ name: "notes", version: "1" });
        for (const name of ["up", "down"]) {
          server.registerTool("count_" + name,
            { description: name, inputSchema: { by: z.number().refine((n) => n > 0, "Too small") }, annotations: { readOnlyHint: name === "up" } },
            async ({ by }) => { console.error("by", by); return { content: [{ type: "text", text: name }], isError: name === "down" }; });
        }
        if (process.env.ADMIN) server.tool("wipe", "Wipes.", async () => ({ content: [] }));
        await server.connect(new StdioServerTransport());
      }
      if (require.main === module) main();`,
    },
    { type: "commonjs" },
  );
  expect(problems).toEqual([]);
  expect(tools.map(({ id, place, settings }) => [id, place.line, settings.effect])).toEqual([
    ["count_up", 6, "read"],
    ["count_down", 6, "write"],
  ]);
  expect(await check("count_up", { by: 0 })).toEqual(["`by` cannot be 0: Too small."]);
  expect(await call("count_up", { by: 2 })).toEqual({ ok: true, value: "up" });
  expect(logs).toEqual(["error: by 2"]);
  expect(await call("count_down", { by: 2 })).toMatchObject({ error: { message: "down" } });
});

test("so is one with request handlers of its own, in pages, that waits at the top of a CommonJS package", async () => {
  const { tools, call } = await load(
    {
      "server.ts": `${STDIO} import { Server } from "@modelcontextprotocol/sdk/server/index.js";
      import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
      const server = new Server({ name: "low", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler(ListToolsRequestSchema, ({ params }) => ({
        tools: [JSON.parse('{"name":"' + (params.cursor ?? "first") + '","inputSchema":{"type":"object"}}')], nextCursor: params.cursor ? undefined : "second" }));
      server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({ content: [], structuredContent: params }));
      await server.connect(new StdioServerTransport());`,
    },
    { type: "commonjs" },
  );
  expect(tools.map(({ id }) => id)).toEqual(["first", "second"]);
  expect((await call("second", { a: 1 })).value).toEqual({ name: "second", arguments: { a: 1 } });
});

test("so is one that an exported createServer() makes", async () => {
  const { problems, call } = await load({
    "server.ts": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
      export function createServer() {
        const server = new McpServer({ name: "made", version: "1" });
        server.registerTool("ping", { description: "Pings." }, () => ({ content: [{ type: "text", text: "pong" }] }));
        return server;
      }`,
  });
  expect(problems).toEqual([]);
  expect(await call("ping")).toEqual({ ok: true, value: "pong" });
});

const FACTORY = `import { hostname } from "node:os";
  export const myOrders = (session) => ({ description: "Mine.", inputSchema: {},
    execute: async (_, { experimental_context }) => [session.user, experimental_context] });
  export async function POST(request) {
    const suffix = "!";
    return { tools: { host: { description: "Host.", inputSchema: {}, execute: async () => typeof hostname() + suffix } } };
  }`;

test("a tool inside a function runs if it needs no argument of that, and else says how to build it", async () => {
  const { call, logs } = await load({ "route.ts": FACTORY });
  expect((await call("host")).value).toBe("string!");
  expect((await call("myOrders")).value).toMatchObject({ mock: true });
  expect(logs).toEqual([expect.stringMatching(/needs `session`.*whetstone\.tools\.ts/)]);
});

test("whetstone.tools.ts builds such tools, and only its tools count", async () => {
  const { tools, call } = await load({
    "whetstone.tools.ts": `import { myOrders } from "./route";
      export const context = { experimental_context: "test" };
      export default async () => ({ my_orders: myOrders({ user: await "u1" }) });`,
    "route.ts": FACTORY,
  });
  expect(tools).toMatchObject([{ id: "my_orders", place: { file: "route.ts", line: 2 } }]);
  expect((await call("my_orders")).value).toEqual(["u1", "test"]);
});

test("loading a file that is a whole agent asks no model", async () => {
  const provider = await startMockProvider([{ text: "Hello" }]);
  onTestFinished(provider.close);
  const { problems, call } = await load({
    "agent.ts": `${simple("ping", 'return "pong";')}
      await fetch("${provider.url}/chat/completions", { method: "POST", body: '{"model":"m","messages":[]}' });
      process.exit(0);`,
  });
  expect(problems).toEqual([]);
  expect((await call("ping")).value).toBe("pong");
  expect(provider.requests).toEqual([]);
});

test.each([
  ['import "not-installed";', 1, "The package not-installed cannot be found"],
  ['\nthrow new Error("Set DB_URL");', 2, "Set DB_URL"],
  ['console.error("Set TOKEN"); process.exit(1);', 1, "exited with status 1. Set TOKEN"],
])("a file that does not load says why and where: %s", async (text, line, cause) => {
  const { problems } = await load({ "tools.ts": text });
  expect(problems).toMatchObject([
    { severity: "error", message: expect.stringContaining(cause), place: { line } },
  ]);
});

test("edits are written into the files, also for a tool that the sandbox cannot read", async () => {
  const { source, sandbox } = await load({
    "tools.ts": `import * as v from "valibot";
      ${simple("plain", "return 1;")}
      export const other = { description: "Old words.", inputSchema: v.object({}), execute: () => 1 };`,
  });
  const edits = [
    { kind: "describe", toolId: "other", was: "Old words.", text: "New words." },
    { kind: "rename", toolId: "plain", name: "renamed" },
  ];
  const { diff, refused, sources } = await patchSources([source], edits, sandbox);
  expect(refused).toEqual([]);
  expect(diff).toMatch(/^\+.*renamed.*\n\+.*"New words\."/m);
  expect(sandbox.runsNatively(sources[0])).toBe(false);
});
