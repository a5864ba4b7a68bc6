import { describe, expect, test, vi } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { stringifyJson } from "@/lib/utils/json";
import { callNamedTool, serveForTest, withProject } from "@/test-support/real-tools";
import { openShop, openWhetstone, shopSources } from "@/test-support/whetstone";

vi.setConfig({ testTimeout: 30_000 });

const on = (...servers) => servers.map(({ origin }) => ({ origin, on: true }));
const http = (method, url, more) => ({
  handler: { kind: "http", method, url, headers: {}, ...more },
});
const retry = { ...HARDENED.retry, firstWaitMs: 1 };

describe("an HTTP handler", () => {
  test("sends the arguments and a secret that is bound to its origin", async () => {
    const [api, other] = [await serveForTest(), await serveForTest()];
    const whetstone = await openWhetstone();
    await whetstone.api.secrets.set({
      scope: api.origin,
      name: "KEY",
      value: "only-for-the-api",
    });
    const headers = { "X-Key": `\${KEY}` };
    const { call } = await withProject(whetstone, {
      sources: shopSources(),
      hosts: on(api, other),
      toolSettings: {
        echo: http("DELETE", `${api.origin}/notes`, { headers, body: { note: "{text}" } }),
        count_visit: http("GET", other.origin, { headers }),
      },
    });
    const { value } = await call("echo", { text: "é" });
    expect(api.requests).toMatchObject([
      { body: '{"note":"é"}', headers: { "x-key": "only-for-the-api" } },
    ]);
    expect(value.headers["x-key"]).toMatch(/^•+$/);
    expect((await call("count_visit")).error.message).toMatch(/secret `KEY` is not set/);
    expect(other.requests).toEqual([]);
  });

  test.each([
    ["GET", 503, 2],
    ["POST", 503, 1],
    ["POST", 429, 2],
    ["GET", 404, 1],
  ])("%s that gets %i is sent %i times", async (method, status, times) => {
    const api = await serveForTest((_, response) =>
      response
        .writeHead(api.requests.length > 1 ? 200 : status, { "retry-after": "0.05" })
        .end("Well"),
    );
    const toolSettings = { count_visit: http(method, api.origin) };
    const shop = await openShop(callNamedTool, { hosts: on(api), toolSettings });
    const { events } = await shop.ask("count_visit");
    expect(api.requests).toHaveLength(times);
    expect(events.find(({ error }) => error).error).toMatchObject({ status, retryAfterMs: 50 });
  });

  test("follows a redirect only to an allowed host, without its headers", async () => {
    const [allowed, stranger] = [await serveForTest(), await serveForTest()];
    const api = await serveForTest(({ url }, response) =>
      response
        .writeHead(302, { location: new URL(url, api.origin).searchParams.get("text") })
        .end(),
    );
    const { call } = await withProject(await openWhetstone(), {
      sources: shopSources(),
      hosts: [...on(api, allowed), { origin: stranger.origin, on: false }],
      toolSettings: { echo: http("GET", api.origin, { headers: { "X-Private": "yes" } }) },
    });
    expect((await call("echo", { text: allowed.origin })).value.headers).not.toHaveProperty(
      "x-private",
    );
    expect((await call("echo", { text: stranger.origin })).error.message).toMatch(/does not allow/);
    expect((await call("echo", { text: "#again" })).error.message).toMatch(/more than 5 times/);
    expect(stranger.requests).toEqual([]);
  });

  test("keeps every digit of a 64-bit id", async () => {
    const api = await serveForTest((_, response) => response.end('{"id":1234567890123456789}'));
    const toolSettings = { hang: http("GET", api.origin) };
    const { call } = await withProject(await openWhetstone(), {
      sources: shopSources(),
      hosts: on(api),
      toolSettings,
    });
    expect(stringifyJson((await call("hang")).value)).toBe('{"id":1234567890123456789}');
  });

  test("gives up on a reply that never ends", async () => {
    const api = await serveForTest((_, response) => {
      const more = () => response.destroyed || response.write(Buffer.alloc(2 ** 20, "x"), more);
      more();
    });
    const fields = {
      sources: shopSources(),
      hosts: on(api),
      toolSettings: { hang: http("GET", api.origin) },
    };
    const { call } = await withProject(await openWhetstone(), fields);
    expect((await call("hang")).error.message).toMatch(/over the limit of 32 MB/);
  });
});

describe("code's fetch", () => {
  const sourcesFor = (origin) =>
    shopSources(`import { z } from "zod";
    const send = (url, init) => fetch(url, init);
    export const get = tool({ description: "G", inputSchema: z.object({ url: z.string() }),
      execute: async ({ url }) => (await send(url, { headers: { key: "\${KEY}" } })).json() });
    export const pay = tool({ description: "P", inputSchema: z.object({}), execute: async () => {
      await send("${origin}/pay", { method: "POST", body: new URLSearchParams({ sum: "5" }) });
      const { status } = await send("${origin}/receipt");
      throw Object.assign(new Error("No receipt"), { status });
    } });
    export const hidden = tool({ description: "H", inputSchema: z.object({}),
      execute: () => globalThis["fet" + "ch"]("${origin}") });`);

  test("reaches allowed hosts only, and never sees a secret", async () => {
    const [api, stranger] = [await serveForTest(), await serveForTest()];
    const whetstone = await openWhetstone();
    for (const { origin } of [api, stranger]) {
      await whetstone.api.secrets.set({ scope: origin, name: "KEY", value: "a-long-secret" });
    }
    const sources = sourcesFor(api.origin);
    const closed = await withProject(whetstone, { sources });
    expect(await closed.trial("get", { url: api.origin })).toMatchObject({
      handler: "mock",
      notices: [{ message: expect.stringMatching(/no host is allowed/) }],
    });
    const { call, trial } = await withProject(whetstone, { sources, hosts: on(api) });
    expect((await trial("hidden")).notices[0].message).toMatch(/`fetch`/);
    expect(api.requests).toEqual([]);

    expect((await call("get", { url: `${api.origin}/a` })).value).toMatchObject({
      url: "/a",
      headers: { key: "•".repeat(13) },
    });
    expect(api.requests[0].headers.key).toBe("a-long-secret");
    expect((await call("get", { url: stranger.origin })).error.message).toMatch(/does not allow/);
    expect(stranger.requests).toEqual([]);
  });

  test("is not repeated after it has written, even for a 429", async () => {
    const api = await serveForTest(({ url }, response) =>
      response.writeHead(url === "/pay" ? 200 : 429).end(),
    );
    const fields = {
      sources: sourcesFor(api.origin),
      hosts: on(api),
      guards: { ...HARDENED, retry },
    };
    const { calls } = await (await openShop(callNamedTool, fields)).ask("pay");
    expect(calls).toMatchObject([{ outcome: "tool-error", attempts: 1 }]);
    expect(api.requests.map(({ body }) => body)).toEqual(["sum=5", ""]);
  });
});

test("a manual tool waits for its result, which a mock can then replay", async () => {
  const toolSettings = { count_visit: { handler: { kind: "manual" } } };
  const shop = await openShop(callNamedTool, { toolSettings });
  const runId = await shop.start("count_visit");
  const { callId } = (await shop.watch(runId, ({ on }) => on === "result")).find(({ on }) => on);
  expect((await shop.runs.list(shop.projectId)).runs[0].status).toBe("waiting");
  await shop.runs.answer(runId, callId, { ok: true, value: { visits: 41 } });
  expect((await shop.watch(runId)).find(({ type }) => type === "call-end").result).toEqual({
    visits: 41,
  });
  await expect(async () => shop.runs.answer(runId, callId, { ok: true, value: 1 })).rejects.toThrow(
    /no longer/,
  );
  expect(await shop.api.connections.recordedResults({ runId, toolId: "count_visit" })).toEqual([
    { arguments: {}, result: { visits: 41 } },
  ]);
});
