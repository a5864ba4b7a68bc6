import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { followSharedRun } from "@/lib/server/sharing/shares";
import { endingOf } from "@/lib/trace/ending";
import { unfurl } from "@/lib/trace/share/unfurl";
import { timelineOf } from "@/lib/trace/timeline/timeline";
import { startScriptedServer, unruly } from "@/test-support/mcp/servers";
import { callNamedTool, connectServers, serveForTest } from "@/test-support/real-tools";
import { drain, everythingAt, sharedRuns } from "@/test-support/shares";
import { openShop, openWhetstone, SHOP, shopSources, textOf } from "@/test-support/whetstone";
import { readWhetstoneFile } from "../projects/project-file";

const CANARY = "CANARY-7731";
const PASTED = `sk-proj-${"Zq7x".repeat(9)}`;

const echo = ({ prompt, results }) =>
  results.length > 0
    ? { text: `It said: ${prompt}`, chunkSize: 5, chunkDelayMs: 8 }
    : { calls: [{ name: "echo", arguments: { text: prompt } }], chunkSize: 5, chunkDelayMs: 8 };

test("a key reaches its own origin, and no run, export, link or file on disk", async () => {
  const shop = await openShop(echo, {}, { apiKey: CANARY });
  await shop.keys.set(shop.provider.url, `${CANARY}-wrong`);
  const refused = await shop.ask("Hello");
  expect(refused.reason).toMatch(/Incorrect API key/);
  await shop.keys.set(shop.provider.url, ` ${CANARY}\n`);
  const { runId, status } = await shop.ask("Hello", refused.runId);
  expect(status).toBe("completed");

  const { token } = await shop.api.shares.create({ runId, includeSource: true });
  const shown = [
    await shop.runs.conversation(runId),
    await shop.api.projects.export({ id: shop.projectId }),
  ];
  expect(JSON.stringify([shown, await shop.keys.list()])).not.toContain(CANARY);
  expect(await everythingAt(shop, token)).not.toContain(CANARY);
  for (const name of readdirSync(shop.dataDir)) {
    expect(readFileSync(join(shop.dataDir, name), "latin1"), name).not.toContain(CANARY);
  }
});

test("tools' secrets reach their servers and nothing else, and an import arrives switched off", async () => {
  const api = await serveForTest();
  const shop = await openShop(callNamedTool);
  const mcp = await startScriptedServer("new", () => ({ tools: [] }));
  onTestFinished(mcp.close);
  const servers = await connectServers(shop, {
    local: { ...unruly, env: { TOKEN: `${CANARY}-env` } },
    remote: {
      url: `${mcp.origin}/mcp?key=${CANARY}-url`,
      headers: { "X-Team": `${CANARY}-header` },
    },
  });
  const handler = await shop.api.connections.checkHandler({
    kind: "http",
    method: "POST",
    url: `${api.origin}/?api_key=${CANARY}%2Fquery`,
    headers: { Authorization: `Bearer ${CANARY}-http` },
    body: { password: `${CANARY}-body` },
  });
  await shop.projects.save(shop.projectId, 1, {
    ...shop.project,
    sources: [...shop.project.sources, ...servers],
    hosts: [{ origin: api.origin, on: true }],
    toolSettings: { count_visit: { handler } },
  });
  const { token: link } = await shop.api.shares.create({
    runId: (
      await shop.ask("count_visit", (await shop.ask("die", (await shop.ask("token")).runId)).runId)
    ).runId,
    includeSource: true,
  });
  expect(JSON.stringify([api.requests, mcp.requests[0]]).split(CANARY)).toHaveLength(6);
  expect(api.requests[0].url).toBe(`/?api_key=${CANARY}%2Fquery`);

  const file = await shop.api.projects.export({ id: shop.projectId });
  const shared = await everythingAt(shop, link);
  const kept = [file, shared, await shop.api.secrets.list(), await shop.keys.list()];
  expect(JSON.stringify(kept)).not.toContain(CANARY);
  expect(shared).not.toMatch(/unruly-server|"server":|"hosts":\[[^\]]/);
  for (const name of readdirSync(shop.dataDir)) {
    expect(readFileSync(join(shop.dataDir, name), "latin1"), name).not.toContain(CANARY);
  }

  const { id: projectId } = await shop.projects.importFile(file.text);
  for (const toolId of ["count_visit", "pid"]) {
    const trial = await shop.api.tools.try({ projectId, toolId, arguments: {} });
    expect(trial).toMatchObject({ handler: "mock", notices: [{ kind: "mocked" }] });
  }
  expect(api.requests).toHaveLength(1);
}, 60_000);

test("a key for another origin is not sent", async () => {
  const shop = await openShop(echo);
  await shop.keys.set("https://api.openai.com", CANARY);
  await shop.keys.set(shop.provider.url.replace("127.0.0.1", "localhost"), CANARY);
  await shop.ask("Hello");
  expect(JSON.stringify(shop.provider.requests)).not.toContain(CANARY);
});

test("saved keys come before the environment's, and open only with their secret key", async () => {
  const env = { OPENAI_API_KEY: "from-the-shell", WHETSTONE_SECRET_KEY: "one" };
  const { keys, dataDir } = await openWhetstone(env);
  const origin = "https://api.openai.com";
  expect(await keys.list()).toEqual([{ origin, from: "environment", variable: "OPENAI_API_KEY" }]);
  await keys.set(`${origin}/v1`, CANARY);
  expect(await keys.list()).toEqual([{ origin, from: "settings" }]);
  const other = await openWhetstone({ WHETSTONE_DATA_DIR: dataDir, WHETSTONE_SECRET_KEY: "two" });
  expect(await other.keys.list()).toEqual([]);
});

test("keys pasted into a question, a prompt or code are masked, even across deltas", async () => {
  const sources = shopSources(`${SHOP}\nconst key = "${PASTED}"; // ${CANARY}`);
  const shop = await openShop(echo, { sources, system: `Use ${PASTED}` });
  await shop.keys.set("https://api.openai.com", CANARY);
  const runId = await shop.start(`Try ${PASTED} or ${CANARY} now`);
  const { token } = await shop.api.shares.create({ runId, includeSource: true });
  const everything = await everythingAt(shop, token);
  expect(everything).toContain("It said: Try ••••");
  expect(everything).toContain("only the source holds");
  expect(everything).not.toMatch(/Zq7x|CANARY|7731"/);
  const deltas = (await shop.watch(runId)).filter(({ type }) => type === "step-delta");
  expect(deltas.length).toBeGreaterThan(2);
});

test("a link shows its conversation up to its run, and nothing else", async () => {
  const unused = { kind: "mock", byArguments: [], result: "a private mock" };
  const shop = await openShop(echo, { toolSettings: { refund: { handler: unused } } });
  const first = await shop.ask("first");
  const second = await shop.ask("second", first.runId);
  const later = await shop.ask("afterwards", second.runId);
  const apart = await shop.ask("elsewhere");
  const { token } = await shop.api.shares.create({ runId: second.runId, includeSource: false });

  expect((await sharedRuns(shop, token)).map(({ id }) => id)).toEqual([first.runId, second.runId]);
  const everything = await everythingAt(shop, token);
  expect(everything).not.toMatch(/afterwards|elsewhere|only the source|private mock|127\.0\.0\.1/);
  expect(everything).not.toContain(shop.projectId);
  for (const { runId } of [later, apart])
    await expect(shop.api.shared.event({ token, runId, seq: 0 })).rejects.toThrow(/does not exist/);
});

test("an error does not give the endpoint away", async () => {
  const shop = await openShop([{ status: 404, message: "No route" }]);
  const { runId, reason } = await shop.ask("Hello");
  expect(reason).toContain(shop.provider.url);
  const { token } = await shop.api.shares.create({ runId, includeSource: false });
  expect(await everythingAt(shop, token)).not.toContain("127.0.0.1");
});

test("revoking a link ends it, for those watching too", async () => {
  const shop = await openShop([{ calls: [{ name: "hang" }] }]);
  const runId = await shop.start("Hello");
  const { token } = await shop.api.shares.create({ runId, includeSource: false });
  const watching = drain(followSharedRun(shop, token, -1, new AbortController().signal));
  await shop.api.shares.revoke({ token });
  await shop.runs.stop(runId);
  expect((await watching).map(({ type }) => type)).not.toContain("run-end");
  expect(await sharedRuns(shop, token)).toBeUndefined();
  await expect(shop.api.shared.download({ token })).rejects.toThrow(/revoked/);
  await expect(shop.api.shares.fork({ token })).rejects.toThrow(/revoked/);
  expect(await shop.api.shares.list({ subjectId: runId })).toEqual([]);
});

test.each([true, false])(
  "a downloaded run imports and runs again, with source: %s",
  async (includeSource) => {
    const edits = [{ kind: "rename", toolId: "echo", name: "repeat" }];
    const script = [{ calls: [{ name: "repeat", arguments: { text: "hi" } }] }, { text: "Done" }];
    const shop = await openShop(script, { variants: [{ id: "draft", name: "Draft", edits }] });
    const { runId } = await shop.ask("Say hi");
    const { token } = await shop.api.shares.create({ runId, includeSource });

    const other = await openWhetstone();
    const { id, project } = await other.projects.importFile(
      await textOf(await shop.api.shared.download({ token })),
    );
    expect(project).toMatchObject({ model: BUILTIN_MODEL, questions: ["Say hi"] });
    expect(shop.provider.requests).toHaveLength(2);
    expect((await other.runs.list(id)).runs).toMatchObject([{ status: "completed", calls: 1 }]);
    const tool = (await other.api.tools.analyze(project)).edited.find(
      ({ name }) => name === "repeat",
    );
    expect(
      await other.api.tools.try({ projectId: id, toolId: tool.id, arguments: { text: "hi" } }),
    ).toMatchObject({
      handler: includeSource ? "code" : "mock",
      reply: { value: { text: "hi" } },
    });
  },
);

const LEDGER = `import { z } from "zod";
export const balance = { description: "Gives a balance", inputSchema: z.object({}), execute: async () => {
  console.log("PRIVATE log");
  return { owner: "PRIVATE result", rows: "PRIVATE row ".repeat(700) };
} };
export const broken = { description: "Fails", inputSchema: z.object({}), execute: async () => {
  throw Object.assign(new Error("PRIVATE error"), { status: 503, retryAfterMs: 1 });
} };`;

test.each(["compatible", "openai", "anthropic", "google"])(
  "results and the system prompt that are left out are nowhere, with %s requests",
  async (provider) => {
    const script = [
      { text: "Let me look", calls: [{ name: "balance" }, { name: "broken" }] },
      { text: "It is PRIVATE result", chunkSize: 4 },
      { text: "As I said, PRIVATE result. You must keep the vault code 4417." },
    ];
    const system = "Be brief.\nYou must keep the vault code 4417.";
    const shop = await openShop(script, { sources: shopSources(LEDGER), system });
    await shop.keys.set(shop.provider.url, CANARY);
    await shop.projects.save(shop.projectId, 1, {
      ...shop.project,
      model: shop.provider.settings(provider),
    });
    const { runId, status } = await shop.ask("Again?", (await shop.ask("My balance?")).runId);
    expect(status).toBe("completed");
    const shown = async (options) =>
      everythingAt(shop, (await shop.api.shares.create({ runId, ...options })).token);

    const withoutResults = await shown({ includeResults: false });
    expect(withoutResults.includes("PRIV")).toBe(false);
    for (const kept of ["Let me look", "vault code", "tool-error"])
      expect(withoutResults).toContain(kept);
    const withoutSystem = await shown({ includeSystem: false });
    expect(/vault code|Be brief/.test(withoutSystem)).toBe(false);
    expect(withoutSystem).toContain("PRIVATE log");
  },
);

test("a link is listed until it expires", async () => {
  const shop = await openShop([{ text: "Hi" }]);
  const { runId } = await shop.ask("Hello");
  const lasting = await shop.api.shares.create({ runId });
  const brief = await shop.api.shares.create({ runId, expiresInDays: 1 });
  expect(await shop.api.shares.list({})).toContainEqual({ ...brief, title: "Hello" });

  const clock = vi.spyOn(Date, "now").mockReturnValue(brief.expiresAt + 1);
  onTestFinished(() => clock.mockRestore());
  expect(await shop.api.shares.list({})).toEqual([lasting]);
  expect(await sharedRuns(shop, brief.token)).toBeUndefined();
  await expect(shop.api.shares.create({ runId, expiresInDays: -1 })).rejects.toThrow(
    /expiresInDays/,
  );
});

test("a run file holds once what its requests repeat, and imports with each request whole", async () => {
  const system = "A long prompt. ".repeat(10_000);
  const shop = await openShop(() => ({ text: "Yes" }), { system });
  let runId = "";
  for (let turn = 0; turn < 20; turn++) ({ runId } = await shop.ask(`Turn ${turn}`, runId));
  const text = await textOf(
    await shop.api.shared.download({ token: (await shop.api.shares.create({ runId })).token }),
  );
  expect(text.length).toBeLessThan(3 * system.length);

  const other = await openWhetstone();
  const [copy] = (await other.runs.list((await other.projects.importFile(text)).id)).runs;
  const turns = await other.runs.conversation(copy.id);
  const { seq } = turns[19].events.find(({ type }) => type === "step-request");
  expect((await other.api.runs.event({ runId: copy.id, seq })).body).toEqual(
    shop.provider.requests[19].body,
  );

  const file = JSON.parse(text);
  const importWith = (messages) => {
    file.runs[0].requests[seq].messages = messages;
    return other.projects.importFile(JSON.stringify(file));
  };
  const large = file.parts.findIndex((part) => part.content === system);
  await expect(importWith(Array(20_000).fill(large))).rejects.toThrow(/over the limit/);
  await expect(importWith([999])).rejects.toThrow(/a part that it lacks/);
  file.lists[0].after = 0;
  await expect(importWith([])).rejects.toThrow(/a part that it lacks/);
});

test("a run file grows with the conversation, even when replies repeat", async () => {
  const shop = await openShop(() => ({ text: "Yes" }));
  const references = [];
  let runId = "";
  for (let turn = 1; turn <= 80; turn++) {
    ({ runId } = await shop.ask("Again", runId));
    if (turn % 40 > 0) continue;
    const { token } = await shop.api.shares.create({ runId });
    const { lists } = JSON.parse(await textOf(await shop.api.shared.download({ token })));
    references.push(lists.flatMap(({ items }) => items).length);
  }
  expect(references[1]).toBeLessThan(2.2 * references[0]);

  const { token } = await shop.api.shares.create({ runId });
  // Its page is too long for the server to draw.
  expect(await shop.api.shared.landing({ token })).toMatchObject({
    card: { title: "Again" },
    conversation: undefined,
  });
  expect(JSON.parse(await textOf(await shop.api.shared.turns({ token })))).toEqual(
    await sharedRuns(shop, token),
  );

  const { runId: copy } = await shop.api.shares.fork({ token });
  const { events } = (await shop.runs.conversation(copy)).at(-1);
  const { seq } = events.find(({ type }) => type === "step-request");
  expect((await shop.api.runs.event({ runId: copy, seq })).body).toEqual(
    shop.provider.requests[79].body,
  );
}, 60_000);

test("a file is the run as it is at that moment, and says if it was still going", async () => {
  const shop = await openShop([{ calls: [{ name: "hang" }] }]);
  const runId = await shop.start("Hello");
  await shop.watch(runId, ({ type }) => type === "call-attempt");
  const copy = async () =>
    readWhetstoneFile(await textOf(await shop.api.shares.page({ runId }))).runs;

  const during = await copy();
  expect(endingOf(timelineOf(during[0].events)).title).toMatch(/still going/);
  expect(unfurl(during).description).toMatch(
    /copied before its end · 1 tool call: hang \(running\)/,
  );
  expect(timelineOf(during[0].events).rows.at(-1)).not.toHaveProperty("end");
  await shop.runs.stop(runId);
  await shop.watch(runId);
  expect(unfurl(await copy()).description).toMatch(/^Run cancelled/);
});
