import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scopeOf, serverSource } from "@/lib/domain/mcp-servers";
import { newProject } from "@/lib/domain/new-project";
import { startScriptedServer, unruly } from "@/test-support/mcp/servers";
import { connectServers, serveForTest, withProject } from "@/test-support/real-tools";
import { sharedRuns } from "@/test-support/shares";
import { databaseOf, openShop, openWhetstone, shopSources, textOf } from "@/test-support/whetstone";

const CANARY = "Canary7731x9q2w";
const toolReturning = (value: unknown) =>
  shopSources(`import { tool } from "ai"; import { z } from "zod";
const data = ${JSON.stringify(value)};
export const read = tool({ description: "Read", inputSchema: z.object({ token: z.enum(["ethereum", "us-east-1"]) }), execute: async () => data });`);
const callRead = ({ results }) =>
  results.length > 0
    ? { text: "Try hunter2 then." }
    : { calls: [{ name: "read", arguments: { token: "ethereum" } }] };

test("a base URL's login, path token and query are sent, and are kept nowhere but in the store", async () => {
  const provider = await serveForTest(({ url, headers }, response) =>
    response.writeHead(400).end(`No ${url} for ${headers.authorization}`),
  );
  const baseUrl = `http://me:p@${CANARY}@127.0.0.1:${provider.port}/${CANARY}a/v1?api-version=2024-10-21&key=${CANARY}b`;
  const shop = await openShop(callRead, { model: { provider: "compatible", id: "m", baseUrl } });
  const { runId, events } = await shop.ask("Hello");
  const [{ url, headers }] = provider.requests;
  expect(url).toBe(`/${CANARY}a/v1/chat/completions?api-version=2024-10-21&key=${CANARY}b`);
  expect(headers.authorization).toBe(`Basic ${btoa(`me:p@${CANARY}`)}`);
  expect(JSON.stringify(events)).toContain("chat/completions");
  expect(JSON.stringify(events)).not.toContain(headers.authorization);

  const { project } = shop;
  const agent = await shop.api.tools.export({ format: "ai-sdk", project });
  expect(JSON.stringify(agent)).toContain("process.env.MODEL_PATH_TOKEN");
  const again = await shop.runs.start({
    projectId: shop.projectId,
    prompt: "Hi",
    model: project.model,
  });
  await shop.watch(again.runId);
  const kept = [
    agent,
    await shop.runs.get(runId),
    await shop.api.projects.export({ id: shop.projectId }),
    await shop.api.models.test(project.model).catch(String),
    await shop.api.models.list(project.model).catch(String),
    readdirSync(shop.dataDir).map((name) => readFileSync(join(shop.dataDir, name), "latin1")),
  ];
  expect(JSON.stringify(kept).includes(CANARY)).toBe(false);
  expect(provider.requests.at(-1).url).toContain(`/${CANARY}a/v1/models?`);
});

test("an HTTP handler's login and path token are sent, and the id in its path stays", async () => {
  const api = await serveForTest();
  const whetstone = await openWhetstone();
  const path = `/hooks/${CANARY}/boards/5f1c9e0a77b34d2e`;
  const url = `http://me:${CANARY}@127.0.0.1:${api.port}${path}`;
  const { projectId, call } = await withProject(whetstone, {
    sources: shopSources(),
    hosts: [{ origin: api.origin, on: true }],
    toolSettings: { count_visit: { handler: { kind: "http", method: "GET", url, headers: {} } } },
  });
  const echo = await call("count_visit");
  expect(api.requests).toMatchObject([
    { url: path, headers: { authorization: `Basic ${btoa(`me:${CANARY}`)}` } },
  ]);
  const shown = JSON.stringify([echo, await whetstone.projects.get(projectId)]);
  expect(shown).not.toContain(CANARY);
  expect(shown.split("5f1c9e0a77b34d2e")).toHaveLength(3);
});

test("one server's variables and secrets change nothing that another returns", async () => {
  const data = { region: "us-east-1", db: "SalesData", word: "postgres", id: CANARY };
  const api = await serveForTest((_, response) => response.end(JSON.stringify(data)));
  const whetstone = await openWhetstone();
  const env = {
    AWS_REGION: "us-east-1",
    DB_NAME: "SalesData",
    DB_PASSWORD: "postgres",
    TOKEN: CANARY,
  };
  const own = await withProject(whetstone, {
    sources: await connectServers(whetstone, { a: { ...unruly, env } }),
  });
  const echo = JSON.stringify(await own.call("token"));
  expect(echo).toMatch(/us-east-1/);
  expect(echo).not.toContain(CANARY);

  const other = await withProject(whetstone, {
    sources: toolReturning(["postgres", "SalesData"]),
    hosts: [{ origin: api.origin, on: true }],
    toolSettings: {
      read: { handler: { kind: "http", method: "GET", url: api.origin, headers: {} } },
    },
  });
  expect(await other.call("read", { token: "us-east-1" })).toEqual({ ok: true, value: data });
  expect((await whetstone.api.projects.export({ id: other.projectId })).text).not.toContain("•");
});

test("code that returns servers runs as written", async () => {
  const data = { mcpServers: [{ name: "wiki", env: { REGION: "eu" } }] };
  const shop = await openShop(callRead, { sources: toolReturning(data) });
  const { events } = await shop.ask("Read");
  expect(events.find(({ type }) => type === "call-end").result).toEqual(data);
});

test("a share and the call log hide named values, and a fork replays an ordinary argument", async () => {
  const result = { price: 3000, password: "hunter2", pin: 482913, env: "API_TOKEN=hunter2" };
  const shop = await openShop(callRead, { sources: toolReturning(result) });
  const { runId } = await shop.ask("Read");
  const withSource = await shop.api.shares.create({ runId, includeSource: true });
  const csv = await textOf(
    await shop.api.insights.exportLog({ projectId: shop.projectId, format: "csv" }),
  );
  const { token } = withSource;
  const forms = [
    JSON.stringify(await sharedRuns(shop, token)),
    await textOf(await shop.api.shared.download({ token })),
    await textOf(
      await shop.api.traces.file({ projectId: shop.projectId, runs: [runId], content: true }),
    ),
    csv,
  ];
  for (const shown of forms) {
    expect(shown).toContain("ethereum");
    expect(shown).not.toMatch(/hunter2|482913/);
  }
  const { projectId } = await shop.api.shares.fork({
    token: (await shop.api.shares.create({ runId })).token,
  });
  const { reply } = await shop.api.tools.try({
    projectId,
    toolId: "read",
    arguments: { token: "ethereum" },
  });
  expect(reply.value).toMatchObject({ price: 3000 });
});

test("a project of version 0.1.0 gets its ordinary values back, and its credentials stored", async () => {
  const tools = [
    { name: "pick", inputSchema: { type: "object", properties: { db: { enum: ["SalesData"] } } } },
  ];
  const mcp = await startScriptedServer("new", () => ({ tools }));
  onTestFinished(mcp.close);
  const old = await openWhetstone();
  const local = {
    ...unruly,
    args: [...unruly.args, "--password", "tulips"],
    env: { DB_NAME: `\${DB_NAME}`, TOKEN: `\${TOKEN}` },
  };
  await old.api.secrets.set({ scope: scopeOf(local), name: "DB_NAME", value: "SalesData" });
  await old.api.secrets.set({ scope: scopeOf(local), name: "TOKEN", value: CANARY });
  const sourceOf = (name, address, listing) =>
    serverSource(name, { name, address, on: true, trusted: false }, JSON.stringify(listing));
  const dotted = JSON.parse(JSON.stringify({ tools }).replace("SalesData", "•••••••••"));
  const project = newProject({
    name: "Old",
    model: { provider: "compatible", id: "m", baseUrl: `${mcp.origin}/${CANARY}/v1` },
    sources: [
      sourceOf("local", local, { tools: [{ name: "token", inputSchema: { type: "object" } }] }),
      sourceOf("remote", { url: `${mcp.origin}/mcp`, headers: {} }, dotted),
    ],
  });
  const { id } = await old.projects.create(newProject({ name: "Old" }));
  const row = { body: JSON.stringify(project), secrets_checked: null };
  await (await databaseOf(old)).updateTable("projects").set(row).where("id", "=", id).execute();
  await old.close();

  const whetstone = await openWhetstone(old.env);
  const upgraded = await whetstone.projects.require(id);
  expect(upgraded.sources[0].server.address.env).toEqual({
    DB_NAME: "SalesData",
    TOKEN: `\${TOKEN}`,
  });
  expect(JSON.stringify(upgraded)).not.toMatch(/Canary|tulips|•/);
  expect((await whetstone.api.secrets.list()).map(({ name }) => name)).not.toContain("DB_NAME");
  const { reply } = await whetstone.api.tools.try({
    projectId: id,
    toolId: "token",
    arguments: {},
  });
  expect(JSON.stringify(reply)).toContain("SalesData");
  expect(JSON.stringify(reply)).toContain("•".repeat(CANARY.length));
  // An experiment that was stored earlier still names the value.
  expect((await whetstone.api.connections.listTools(local)).text).toContain("pid");
}, 60_000);
