import Papa from "papaparse";
import { expect, test, vi } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { DAY_MS, floorTo, HOUR_MS } from "@/lib/domain/tally";
import { rebuildIndex } from "@/lib/store/calls/rebuild-index";
import { seedCalls } from "@/test-support/seed-calls";
import { databaseOf, openShop, textOf } from "@/test-support/whetstone";

const call = (name, input = {}) => ({ calls: [{ name, arguments: input }] });
const DONE = { text: "Done." };

const fixesOf = async ({ api, projectId }) => (await api.insights.fixes({ projectId })).fixes;

async function wholeLog({ api, projectId }, filter = {}) {
  const all = [];
  let cursor: string | undefined;
  do {
    const { calls, next } = await api.insights.log({ projectId, ...filter, cursor });
    all.push(...calls);
    cursor = next?.cursor;
  } while (cursor);
  return all;
}

test("says what failed, what the model did next, and what to fix first", async () => {
  const shop = await openShop([
    call("echo", { text: { a: 1 } }),
    call("echo", { text: { a: 1 } }),
    call("echo", { text: { a: 2 } }),
    call("echo", { text: "Grüße" }),
    call("count_visits"),
    call("count_visit"),
    call("__proto__"),
    DONE,
  ]);
  expect(await shop.api.insights.read({ projectId: shop.projectId })).toEqual({});
  const { runId, events } = await shop.ask("Go");

  const { insights } = await shop.api.insights.read({ projectId: shop.projectId });
  expect(insights.totals).toMatchObject({ runs: 1, calls: 7, failed: 5, replies: 8 });
  expect(insights.totals.costUsd.replies).toBe(0);
  expect(insights.failures).toEqual([
    { outcome: "invalid-arguments", calls: 3, injected: 0 },
    { outcome: "unknown-tool", calls: 2, injected: 0 },
  ]);
  expect(insights.fields).toEqual([
    { tool: "echo", name: "echo", field: "text", refused: 3, repaired: 0 },
  ]);
  expect(await fixesOf(shop)).toMatchObject([
    { filter: { tool: "__proto__" } },
    { filter: { tool: "count_visits" }, place: { toolId: "count_visit" } },
    { title: "`echo` gets invalid arguments in `text`", place: { toolId: "echo" }, runs: 1 },
  ]);

  const log = (await wholeLog(shop)).reverse();
  expect(log.map(({ reaction }) => reaction)).toEqual([
    "repeated",
    "changed",
    "recovered",
    undefined,
    "switched",
    undefined,
    "answered",
  ]);
  expect(log.map(({ seq }) => events[seq].type)).toEqual(Array(7).fill("call-start"));
  expect(await wholeLog(shop, { search: "GRÜ" })).toMatchObject([{ runId, outcome: "ok" }]);
  for (const search of ["callId", "%", "\0"]) expect(await wholeLog(shop, { search })).toEqual([]);
  await expect(
    shop.api.insights.log({ projectId: shop.projectId, outcome: "odd" }),
  ).rejects.toThrow(/outcome/);
});

test("injected failures are counted as such, and are nothing to fix", async () => {
  const faults = [{ kind: "tool-500", rate: 1 }];
  const shop = await openShop([call("refund_all"), call("count_visit"), DONE], {
    faults,
    guards: NAIVE,
  });
  await shop.ask("Go");
  const { insights } = await shop.api.insights.read({ projectId: shop.projectId });
  expect(insights.totals).toMatchObject({ failed: 2, injected: 1 });
  expect(await fixesOf(shop)).toMatchObject([{ filter: { tool: "refund_all" } }]);
  expect(await wholeLog(shop, { tool: "count_visit" })).toMatchObject([{ injected: true }]);
});

test("a renamed tool goes by its new name, apart from calls to its old one", async () => {
  const edits = [{ kind: "rename", toolId: "count_visit", name: "tally" }];
  const shop = await openShop([call("tally"), call("count_visit"), call("tally"), DONE], {
    variants: [{ id: "v", name: "Renamed", edits }],
    activeVariantId: "v",
  });
  await shop.ask("Go");
  const { tools } = (await shop.api.insights.read({ projectId: shop.projectId })).insights;
  expect(tools).toMatchObject([
    { name: "count_visit", invented: true, calls: 1 },
    { name: "tally", tool: "count_visit", invented: false, calls: 2 },
  ]);
  for (const { tool, invented, calls } of tools) {
    expect(await wholeLog(shop, { tool, exists: invented ? "no" : "yes" })).toHaveLength(calls);
  }
  expect((await fixesOf(shop))[0].advice).toContain("now called `tally`");
});

test("each fix and field opens its own calls, with injected faults and a live run beside them", async () => {
  const shop = await openShop(
    ({ prompt, results }) => {
      if (results.length === 0) return call("echo", { text: prompt === "Right" ? "a" : { a: 1 } });
      return prompt === "Wait" ? call("refund") : DONE;
    },
    {
      faults: [
        { kind: "wrong-types", rate: 0.5 },
        { kind: "tool-500", rate: 0.5 },
      ],
    },
  );
  for (const [seed, prompt] of Array(8).fill(["Right", "Wrong"]).flat().entries()) {
    await shop.watch((await shop.runs.start({ projectId: shop.projectId, prompt, seed })).runId);
  }
  await shop.watch(await shop.start("Wait"), ({ on }) => on === "approval");
  const { insights } = await shop.api.insights.read({ projectId: shop.projectId });
  const opened = async (filter) => (await wholeLog(shop, { ...filter, ended: "yes" })).length;
  expect(await opened({})).toBe(insights.totals.calls);
  const fixes = await fixesOf(shop);
  expect([fixes.length, insights.fields.length]).not.toContain(0);
  for (const { filter, runs } of fixes) expect(await opened(filter)).toBe(runs);
  for (const { tool, field, refused, repaired } of insights.fields) {
    expect(await opened({ tool, field, injected: "no" })).toBe(refused + repaired);
  }
});

test("an experiment has one run for each trial, however often they were cut short or run again", async () => {
  let afterCall: object = { end: "hang", stopAfter: 1 };
  const cases = ["a", "b", "c"].map((id) => ({
    id,
    prompt: id,
    expect: [{ tool: "count_visit" }],
  }));
  const shop = await openShop(
    ({ results }) => (results.length > 0 ? afterCall : call("count_visit")),
    { cases },
  );
  const { api, projectId, project } = shop;
  const arms = [
    {
      label: "Only",
      variant: project.variants[0],
      model: project.model,
      guards: NAIVE,
      faults: [],
    },
  ];
  const { experimentId: id } = await api.experiments.start({
    projectId,
    plan: { name: "Test", arms },
  });
  await vi.waitFor(() => expect(shop.provider.requests).toHaveLength(6), 10_000);
  await api.experiments.stop({ id });
  for (afterCall of [{ status: 500 }, DONE]) {
    await api.experiments.resume({ id });
    await api.experiments.finished({ id });
  }
  const counts = async (origin) => [
    (await shop.api.insights.read({ projectId, origin })).insights?.totals.runs,
    (await wholeLog(shop, { origin })).length,
  ];
  const byOrigin = () => Promise.all(["experiment", "all", "discarded"].map(counts));
  expect(await byOrigin()).toEqual([
    [3, 3],
    [3, 3],
    [6, 6],
  ]);
  await api.experiments.remove({ id });
  expect(await byOrigin()).toEqual(Array(3).fill([undefined, 0]));
});

test("the sums equal the log in any scope, after deletions and after a rebuild", async () => {
  const shop = await openShop([]);
  const { projectId } = shop;
  const from = floorTo(Date.now(), DAY_MS) - 10 * DAY_MS;
  await seedCalls(shop.runs.openLog, { projectId, runs: 130, from, to: from + 6 * DAY_MS });
  const read = async (scope = {}) =>
    (await shop.api.insights.read({ projectId, ...scope })).insights;

  async function expectSums(scope) {
    const [insights, log] = [await read(scope), await wholeLog(shop, scope)];
    expect(new Set(log.map(({ runId, seq }) => runId + seq)).size).toBe(insights.totals.calls);
    expect(log.filter(({ outcome }) => outcome !== "ok")).toHaveLength(insights.totals.failed);
    for (const { at, calls } of insights.overTime.points) {
      expect(
        log.filter((each) => each.at >= at && each.at < at + insights.overTime.spanMs),
      ).toHaveLength(calls);
    }
    for (const { tool, latency } of insights.tools.filter((each) => each.latency)) {
      const times = log
        .flatMap((each) => (each.tool === tool && each.latencyMs) || [])
        .sort((a, b) => a - b);
      expect(
        Math.abs(latency.p95 / times[Math.ceil((times.length * 95) / 100) - 1] - 1),
      ).toBeLessThan(0.05);
    }
  }
  await expectSums({});
  await expectSums({ from: from + 5 * HOUR_MS, to: from + 4 * DAY_MS + 7 * HOUR_MS });
  await expectSums({
    from: from + DAY_MS,
    to: from + 2 * DAY_MS,
    model: "compatible:small",
    variant: "Draft",
  });
  expect((await read({ model: "compatible:tiny" })).totals.costUsd.replies).toBe(0);
  expect(await read({ origin: "experiment" })).toBeUndefined();

  const some = (await shop.runs.list(projectId)).runs
    .filter((_, index) => index % 3 > 0)
    .map(({ id }) => id);
  await shop.deletions.remove(projectId, some, some.length);
  await expectSums({});
  const before = [await read(), await wholeLog(shop)];
  expect(before[0].totals.runs).toBe(130 - some.length);
  await rebuildIndex(await databaseOf(shop), projectId);
  expect([await read(), await wholeLog(shop)]).toEqual(before);
}, 60_000);

test("the log's files follow the filter, mask keys and hold no live formula", async () => {
  const key = `sk-${"a1".repeat(15)}`;
  const shop = await openShop([
    call("echo", { text: key }),
    call("echo", "=1+1\n+2"),
    call("@SUM(A1)"),
    DONE,
  ]);
  await shop.ask("Go");
  const file = async (query) =>
    textOf(await shop.api.insights.exportLog({ projectId: shop.projectId, ...query }));

  const lines = (await file({ outcome: "ok" })).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { name: "echo", arguments: { text: "•".repeat(key.length) }, reaction: null },
  ]);
  const csv = await file({ format: "csv" });
  expect(csv).not.toContain(key);
  expect(Papa.parse(csv, { header: true, skipEmptyLines: true }).data).toMatchObject([
    { name: "'@SUM(A1)", latencyMs: "" },
    { arguments: "'=1+1\n+2", outcome: "malformed-json" },
    { outcome: "ok", attempts: "1" },
  ]);
});
