import { spawnSync } from "node:child_process";
import { hostname } from "node:os";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "@/lib/domain/limits";
import { openDatabase } from "@/lib/store/database/database";
import { summarize } from "@/lib/trace/summary";
import { openShop, openWhetstone, SHOP, shopSources } from "@/test-support/whetstone";

/** Calls the tools that the prompt names, then repeats their results. */
const obey = ({ prompt, results }) =>
  results.length > 0
    ? { text: results.join(" ") }
    : { calls: prompt.split(" ").map((name) => ({ name })) };
const is = (type) => (event) => event.type === type;

async function databaseOf({ dataDir }) {
  const db = await openDatabase(dataDir);
  onTestFinished(() => db.destroy());
  return db;
}

test("a run is stored as it goes, with the exact requests, and outlives its project's edits", async () => {
  const shop = await openShop(obey, { system: "Be brief." });
  const { runId, events, status, answer } = await shop.ask("count_visit");
  expect([status, answer]).toEqual(["completed", '{"visits":1}']);
  await shop.projects.save(shop.projectId, 1, { ...shop.project, system: "Changed." });
  const [stored] = await shop.runs.conversation(runId);
  expect([stored.events, stored.setup.system]).toEqual([events, "Be brief."]);
  const requests = events
    .filter(is("step-request"))
    .map(({ seq }) => shop.api.runs.event({ runId, seq }));
  expect((await Promise.all(requests)).map(({ body }) => JSON.stringify(body))).toEqual(
    shop.provider.requests.map(({ body }) => JSON.stringify(body)),
  );
});

test("module state lasts for a conversation, and its loss is noticed", async () => {
  const shop = await openShop(obey);
  const first = await shop.ask("count_visit");
  const second = await shop.ask("count_visit", first.runId);
  expect(second.answer).toBe('{"visits":2}');
  expect(await shop.runs.conversation(second.runId)).toHaveLength(2);
  expect((await shop.ask("count_visit")).answer).toBe('{"visits":1}');

  await shop.projects.save(shop.projectId, 1, {
    ...shop.project,
    sources: shopSources(`${SHOP}\n`),
  });
  const third = await shop.ask("count_visit", second.runId);
  expect(third.answer).toBe('{"visits":1}');
  expect(third.events).toContainEqual(expect.objectContaining({ type: "notice", from: "sandbox" }));
});

test("Stop ends a run whose tool never answers, and the conversation can go on", async () => {
  const shop = await openShop(obey);
  const runId = await shop.start("count_visit hang");
  await shop.watch(runId, is("call-end"));
  await expect(shop.start("count_visit", runId)).rejects.toThrow(/still running/);
  await shop.runs.stop(runId);
  expect(summarize((await shop.runs.conversation(runId))[0].events)).toMatchObject({
    status: "cancelled",
    calls: [{ outcome: "ok" }, { outcome: "cancelled" }],
  });
  expect((await shop.ask("count_visit", runId)).status).toBe("completed");
});

test.each([
  [true, "ok"],
  [false, "denied"],
])("a call waits for approval: %s gives %s", async (allowed, outcome) => {
  const shop = await openShop(obey);
  const runId = await shop.start("refund");
  const { callId } = (await shop.watch(runId, is("call-wait"))).find(is("call-wait"));
  expect((await shop.runs.list(shop.projectId)).runs[0].status).toBe("waiting");
  await shop.runs.approve(runId, callId, allowed);
  await expect(async () => shop.runs.approve(runId, callId, true)).rejects.toThrow(
    /no longer waiting/,
  );
  expect(summarize(await shop.watch(runId)).calls).toMatchObject([{ outcome }]);
});

test("what cannot start is refused with the cause, and stores nothing", async () => {
  const shop = await openShop(obey, { sources: shopSources("export const = 1") });
  await expect(shop.start(" ")).rejects.toThrow(/nothing to answer/);
  await expect(shop.start("x".repeat(LIMITS.promptBytes + 1))).rejects.toThrow(/limit of 1 MB/);
  await expect(shop.start("Hi", "nowhere")).rejects.toThrow(/not in this project/);
  await expect(shop.start("Hi")).rejects.toThrow(/No tool loaded\. tools\.ts:1/);
  expect((await shop.runs.list(shop.projectId)).runs).toEqual([]);
});

test("one run past the limit is refused until another ends", async () => {
  const shop = await openShop(() => ({ delayMs: 60_000 }), { sources: [] }, { checks: false });
  const ids = await Promise.all(Array.from({ length: LIMITS.runsAtOnce }, () => shop.start("Hi")));
  await expect(shop.start("Hi")).rejects.toThrow(/which is the limit/);
  await shop.runs.stop(ids[0]);
  await shop.start("Hi");
});

// These reach into the embedded database's file.
describe.skipIf(process.env.WHETSTONE_TEST_POSTGRES)("a run that cannot go on", () => {
  test("is interrupted by a shutdown, and can be continued after it", async () => {
    const shop = await openShop(obey);
    const runId = await shop.start("hang");
    await shop.watch(runId, is("call-attempt"));
    await shop.close();

    const { runs } = await openWhetstone({ WHETSTONE_DATA_DIR: shop.dataDir });
    const { projectId } = shop;
    expect((await runs.list(projectId)).runs).toMatchObject([{ status: "interrupted" }]);
    await runs.start({ projectId, parent: { runId } });
    await vi.waitFor(async () => {
      expect((await runs.list(projectId)).runs[0]).toMatchObject({ status: "completed", calls: 0 });
    }, 10_000);
  });

  test.each([
    ["lease has lapsed", () => ({ lease_owner: "elsewhere 1 x", lease_until: 0 })],
    [
      "process has died",
      () => ({ lease_owner: `${hostname()} ${spawnSync("node", ["-v"]).pid} x` }),
    ],
  ])("is closed by the next process once its %s", async (_, lease) => {
    const shop = await openShop(obey);
    const runId = await shop.start("hang");
    const seen = await shop.watch(runId, is("call-attempt"));
    const neighbour = await openWhetstone({ WHETSTONE_DATA_DIR: shop.dataDir });
    expect((await neighbour.runs.list(shop.projectId)).runs[0].status).toBe("running");
    await neighbour.close();

    await (await databaseOf(shop)).updateTable("runs").set(lease()).execute();
    const { runs } = await openWhetstone({ WHETSTONE_DATA_DIR: shop.dataDir });
    await shop.runs.stop(runId);
    const [{ events }] = await runs.conversation(runId);
    expect(events.slice(0, seen.length)).toEqual(seen);
    expect(summarize(events)).toMatchObject({
      status: "interrupted",
      calls: [{ outcome: "interrupted", mayHaveTakenEffect: true }],
    });
  });

  test("fails with the cause when the database takes no writes, and its write never runs", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const shop = await openShop(obey, {
      toolSettings: { count_visit: { effect: "write", needsApproval: true } },
    });
    const runId = await shop.start("count_visit");
    const { callId } = (await shop.watch(runId, is("call-wait"))).find(is("call-wait"));
    const db = await databaseOf(shop);
    await sql`create trigger full before insert on events begin select raise(abort, 'disk is full'); end`.execute(
      db,
    );
    const watching = shop.watch(runId);
    shop.runs.approve(runId, callId, true);
    const failure = {
      status: "failed",
      reason: expect.stringMatching(/could not be stored.*full/),
    };
    expect(summarize(await watching)).toMatchObject(failure);

    await sql`drop trigger full`.execute(db);
    await vi.waitFor(async () => {
      expect(summarize((await shop.runs.conversation(runId))[0].events)).toMatchObject(failure);
    }, 20_000);
    await shop.projects.save(shop.projectId, 1, { ...shop.project, toolSettings: {} });
    expect((await shop.ask("count_visit", runId)).answer).toBe('{"visits":1}');
  });
});

test("a tool is tried with no model, and bad arguments never reach it", async () => {
  const { api, projectId, provider } = await openShop([]);
  expect(
    await api.tools.try({ projectId, toolId: "echo", arguments: { text: "hi" } }),
  ).toMatchObject({
    reply: { ok: true, value: { text: "hi" } },
    handler: "code",
    logs: [{ text: "hi" }],
  });
  const refused = await api.tools.try({ projectId, toolId: "echo", arguments: { text: 1 } });
  expect(refused).toMatchObject({ issues: [{ path: "text" }], logs: [] });
  expect([refused.reply, provider.requests]).toEqual([undefined, []]);
});
