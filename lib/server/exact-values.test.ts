import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { toolListOf } from "@/lib/schema/api-tool-list";
import { readApi } from "@/lib/sources/openapi/read-api";
import { divergenceOf } from "@/lib/trace/compare/divergence";
import { beforeStep, lastAnswer } from "@/lib/trace/fork";
import { parseJsonOrThrow as json, stringifyJson } from "@/lib/utils/json";
import { command } from "@/test-support/command";
import { jsonText } from "@/test-support/json-text";
import { answerTo } from "@/test-support/mcp/echo-server.mjs";
import { startMockProvider } from "@/test-support/mock-provider";
import { connectServers, serveForTest } from "@/test-support/real-tools";
import { converse } from "@/test-support/sandbox";
import { sharedRuns } from "@/test-support/shares";
import { tempFolder } from "@/test-support/temp-folder";
import { bytesOf } from "@/test-support/transcripts";
import { openShop, openWhetstone, shopSources, textOf } from "@/test-support/whetstone";

const ID = "1234567890123456789";
/** The same double as `ID`. */
const NEXT_ID = "1234567890123456790";

const SCHEMA = { type: "object", properties: { value: {}, id: { type: "integer" } } };
const listed = (file) => [{ kind: "files", id: "list", files: [file] }];
const echoWith = (handler) =>
  listed({
    path: "tools.json",
    text: JSON.stringify([{ name: "echo", inputSchema: SCHEMA, whetstone: { handler } }]),
  });
const MOCK = echoWith({ kind: "mock" });

/** A model that calls `echo` with each line of the prompt, and answers with the results. */
const callEcho = ({ prompt, results }) => {
  const lines = prompt.split("\n");
  return results.length < lines.length
    ? { calls: [{ name: "echo", arguments: lines[results.length] }], chunkSize: 500 }
    : { text: results.join("\n"), chunkSize: 500 };
};

async function echoApi() {
  const { origin } = await serveForTest(({ body }, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(body),
  );
  return { origin, hosts: [{ origin, on: true }] };
}

async function mcp(server) {
  return { sources: await connectServers(await openWhetstone(), { echo: server }) };
}

async function mcpOverHttp(type, frame) {
  const { origin } = await serveForTest(({ body }, response) => {
    const answer = body && answerTo(body);
    if (!answer) return response.writeHead(202).end();
    return response.writeHead(200, { "content-type": type }).end(frame(answer));
  });
  return mcp({ url: origin });
}

const HANDLERS = {
  code: () => ({
    sources: shopSources(`export const echo = tool({ description: "Echoes",
      inputSchema: z.object({ value: z.any(), id: z.int() }), execute: async (input) => input });`),
  }),
  mock: () => ({ sources: MOCK }),
  manual: () => ({ sources: echoWith({ kind: "manual" }) }),
  async HTTP() {
    const { origin, hosts } = await echoApi();
    return { hosts, sources: echoWith({ kind: "http", method: "POST", url: origin }) };
  },
  async OpenAPI() {
    const { origin, hosts } = await echoApi();
    const requestBody = { content: { "application/json": { schema: SCHEMA } } };
    const paths = { "/": { post: { operationId: "echo", requestBody } } };
    const document = JSON.stringify({ openapi: "3.1.0", servers: [{ url: origin }], paths });
    const text = document.replace('"integer"', '"integer","maximum":9223372036854775807');
    const api = readApi({ path: "api.json", text });
    return { hosts, sources: listed(toolListOf(api, api.operations)) };
  },
  "MCP over stdio": () =>
    mcp({
      command: process.execPath,
      args: [join(import.meta.dirname, "../../test-support/mcp/echo-server.mjs")],
    }),
  "MCP over HTTP": () => mcpOverHttp("application/json", (answer) => answer),
  "MCP over an event stream": () =>
    mcpOverHttp("text/event-stream", (answer) => `id: 1\ndata: ${answer}\n\n`),
};

test.each(Object.keys(HANDLERS))(
  "any JSON value goes to a handler and back to the model exactly, or the call says why not: %s",
  async (kind) => {
    const shop = await openShop(callEcho, await HANDLERS[kind]());
    const property = fc.asyncProperty(jsonText, async (value) => {
      const sent = `{"value":${value},"id":-1}`;
      const runId = await shop.start(sent);
      if (kind === "manual") {
        const isWait = ({ type }) => type === "call-wait";
        const events = await shop.watch(runId, isWait);
        const { callId, arguments: result } = events.find(({ type }) => type === "call-start");
        await shop.runs.answer(runId, callId, { ok: true, value: result });
      }
      const end = (await shop.watch(runId)).find(({ type }) => type === "call-end");
      const [read] = shop.provider.requests.at(-1).results;
      if (end.outcome === "ok") return void expect(read).toContain(sent);
      expect(kind, read).toBe("code");
      const [, digits] = read.match(/cannot hold .*: (\S+) would become/);
      expect(sent).toContain(digits);
      expect(String(Number(digits))).not.toBe(digits);
    });
    const examples = [[ID], ['{"__proto__":{"$exactNumber":"1"},"\\u0000":"\\ud800"}']];
    await fc.assert(property, { seed: 1, numRuns: 40, examples });
  },
);

test("a long number stays whole in a URL and a header", async () => {
  const { origin, requests } = await serveForTest();
  const handler = { kind: "http", method: "DELETE", url: `${origin}/{id}`, headers: { a: "{id}" } };
  const shop = await openShop(callEcho, {
    hosts: [{ origin, on: true }],
    sources: echoWith(handler),
  });
  await shop.ask(`{"id":${ID},"value":${NEXT_ID}}`);
  expect(requests).toMatchObject([{ url: `/${ID}?value=${NEXT_ID}`, headers: { a: ID } }]);
});

test("a key given twice fails a call, and a reply that has one stays text", async () => {
  const twice = '{"id":1,"id":2}';
  const { origin } = await serveForTest((_, response) => response.end(twice));
  const sources = echoWith({ kind: "http", method: "GET", url: origin });
  const shop = await openShop(callEcho, { hosts: [{ origin, on: true }], sources });
  const { answer } = await shop.ask(`${twice}\n{"id":1,"id":1}`);
  expect(answer.split("\n")).toEqual([expect.stringMatching(/id.*twice/), twice]);
});

test("an MCP result that gives a key twice stays text", async () => {
  const twice = (answer) => answer.replace('"id":-1', '"id":-1,"id":2');
  const shop = await openShop(callEcho, await mcpOverHttp("application/json", twice));
  expect((await shop.ask('{"value":0,"id":-1}')).answer).toBe('{"value":0,"id":-1,"id":2}');
});

test("code is warned when response.json() rounds, and a refused write is not said to have run", async () => {
  const { origin } = await serveForTest((_, response) => response.end(`[${ID}]`));
  const sources = shopSources(`export const echo = tool({ description: "Echoes",
    inputSchema: z.object({ id: z.number() }), whetstone: { effect: "write" },
    execute: async () => (await fetch("${origin}")).json() });`);
  const shop = await openShop(callEcho, { sources, hosts: [{ origin, on: true }] });
  const { events, answer } = await shop.ask(`{"id":1}\n{"id":${ID}}`);
  expect(events.filter(({ type }) => type === "call-log")).toMatchObject([
    { level: "warn", text: expect.stringContaining(`rounds ${ID}`) },
  ]);
  expect(answer).toMatch(/did not run/);
  expect(answer).not.toMatch(/may have taken effect/);
});

describe.each(["zod/v3", "zod/v4"])("code, with %s", (from) => {
  const open = (type, body) =>
    converse(`import { z } from "${from}";
      const a = tool({ description: "A", inputSchema: z.object({ id: ${type} }),
        execute: async ({ id }, { callTool }) => ${body} });
      const b = tool({ description: "B", inputSchema: z.object({}), execute: () => ${ID}n });`);

  test.each([ID, "1234567890123456800", "9223372036854775806"])(
    "gets %s as a BigInt",
    async (id) => {
      const { call, check } = await open("z.coerce.bigint().max(2n ** 63n - 1n)", "[id + 1n]");
      expect(await check("a", json(`{"id":${id}}`))).toEqual([]);
      const { value } = await call("a", json(`{"id":${id}}`));
      expect(stringifyJson(value)).toBe(`[${BigInt(id) + 1n}]`);
    },
  );

  test.each(["z.number()", "z.coerce.number()"])(
    "is not run where %s would round",
    async (type) => {
      const { call, logs } = await open(type, "console.log(id)");
      const { error } = await call("a", json(`{"id":${ID}}`));
      expect(error.message).toContain(`\`id\` in the arguments: ${ID} would become`);
      expect(logs).toEqual([]);
    },
  );

  test("gets another tool's long number as a BigInt", async () => {
    const { call } = await open("z.number()", 'String(await callTool("b"))');
    expect(await call("a", { id: 1 })).toEqual({ ok: true, value: ID });
  });
});

test("the cache and the guard against repeated calls tell two long ids apart", async () => {
  const toolSettings = { echo: { effect: "read", cacheMs: 60_000 } };
  const shop = await openShop(callEcho, { sources: MOCK, toolSettings, guards: HARDENED });
  const ids = [0n, 1n, 2n, 3n, 4n].map((step) => String(BigInt(ID) + step));
  const { answer } = await shop.ask(ids.map((id) => `{"id":${id}}`).join("\n"));
  expect(answer.match(/\d{19}/g)).toEqual(ids);
});

test("a changed result reaches the model, and Compare sees its last digit", async () => {
  const shop = await openShop(callEcho, { sources: echoWith({ kind: "mock" }) });
  const { runId, calls } = await shop.ask("{}");
  const [view] = await shop.runs.conversation(runId);
  async function fork(id) {
    const result = { callId: calls[0].callId, result: json(`[${id}]`), isError: false };
    const request = { projectId: shop.projectId, ...beforeStep(view, 2), result };
    const forked = await shop.runs.start(request);
    await shop.watch(forked.runId);
    expect(shop.provider.requests.at(-1).results).toEqual([`[${id}]`]);
    return lastAnswer(await shop.runs.conversation(forked.runId)).flatMap(({ events }) => events);
  }
  expect(divergenceOf(await fork(ID), await fork(NEXT_ID))).toMatchObject({
    over: "results",
    sides: [`echo → [${ID}]`, `echo → [${NEXT_ID}]`],
  });
});

test("shares, files and exports hold a long number as its digits", async () => {
  const shop = await openShop(
    [{ calls: [{ name: "echo", arguments: `{"id":${ID}}` }] }, { text: "Done" }],
    {
      sources: MOCK,
      toolSettings: {
        echo: { handler: { kind: "mock", byArguments: [], result: json(`[${NEXT_ID}]`) } },
      },
    },
  );
  const { runId } = await shop.ask("Go");
  const { token } = await shop.api.shares.create({ runId });
  const { projectId } = await shop.api.shares.fork({ token });
  const texts = {
    link: stringifyJson(await sharedRuns(shop, token)),
    page: await textOf(await shop.api.shared.download({ token })),
    project: (await shop.api.projects.export({ id: shop.projectId })).text,
    fork: (await shop.api.projects.export({ id: projectId })).text,
    csv: await textOf(
      await shop.api.insights.exportLog({ projectId: shop.projectId, format: "csv" }),
    ),
    spans: await textOf(
      await shop.api.traces.file({ projectId: shop.projectId, runs: "all", content: true }),
    ),
  };
  for (const [name, text] of Object.entries(texts)) {
    expect(text, name).toMatch(new RegExp(`${ID}|${NEXT_ID}`));
    expect(text, name).not.toMatch(/\$exactNumber\W+\d{19}|1234567890123456800/);
  }
  expect((await shop.projects.importFile(texts.project)).project.toolSettings).toEqual(
    shop.project.toolSettings,
  );
});

test("an imported transcript keeps its long numbers", async () => {
  const whetstone = await openWhetstone();
  const text = `[{"role":"user","content":"Go"},
    {"role":"assistant","content":[{"type":"tool_use","id":"a","name":"echo","input":{"id":${ID}}}]},
    {"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"[${NEXT_ID}]"}]}]`;
  const { opens } = await whetstone.api.transcripts.import({
    body: ReadableStream.from(bytesOf(text)),
  });
  const [{ events }] = await whetstone.runs.conversation(opens.runId);
  const find = (wanted) => events.find(({ type }) => type === wanted);
  expect(stringifyJson(find("call-start").arguments)).toBe(`{"id":${ID}}`);
  expect(stringifyJson(find("call-end").result)).toContain(NEXT_ID);
  expect(find("call-end").outcome).toBe("ok");
});

describe("the command line", () => {
  async function run(words, files) {
    const folder = tempFolder();
    const all = { "tools.json": MOCK[0].files[0].text, ...files };
    for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
    const provider = await startMockProvider(callEcho);
    const model = ["--model", "compatible:m", "--base-url", provider.url];
    return command([...words, ...model], { WHETSTONE_DATA_DIR: folder }, folder).finally(
      provider.close,
    );
  }
  const prompt = `{"id":${ID}}`;

  test("--json has the digits", async () => {
    const { stdout } = await run(["run", "tools.json", "--prompt", prompt, "--json"]);
    expect(stringifyJson(json(stdout).calls[0].arguments)).toBe(prompt);
  });

  test("the built-in matcher copies a long number from the question", async () => {
    const folder = tempFolder();
    const inputSchema = {
      type: "object",
      properties: { id: { type: "integer" } },
      required: ["id"],
    };
    const tools = [{ name: "get_order", description: "Get an order", inputSchema }];
    writeFileSync(join(folder, "tools.json"), JSON.stringify(tools));
    const { stdout } = await command(
      ["run", "tools.json", "--prompt", `Get order ${ID}`],
      { WHETSTONE_DATA_DIR: folder },
      folder,
    );
    expect(stdout).toContain(`{"id":${ID}}`);
  });

  test.each([
    [
      "cases.jsonl",
      "",
      (id) =>
        `{"prompt":${JSON.stringify(prompt)},"expect":[{"tool":"echo","arguments":{"id":${id}}}]}`,
    ],
    [
      "cases.yaml",
      "",
      (id) => `- prompt: '${prompt}'\n  expect: [{ tool: echo, arguments: { id: +${id} } }]`,
    ],
    ["cases.csv", "prompt,tool,arguments\n", (id) => `"{""id"":${ID}}",echo,"{""id"":${id}}"`],
  ])("eval grades %s to the last digit", async (name, header, row) => {
    const text = `${header}${row(ID)}\n${row(NEXT_ID)}\n`;
    const { stdout, stderr } = await run(["eval", "tools.json", "--cases", name], { [name]: text });
    expect(stdout, stderr).toContain(`\`id\` was \`${ID}\`, and should be \`${NEXT_ID}\``);
    expect(stdout).toMatch(/\b1 of 2\b/);
  });
});
