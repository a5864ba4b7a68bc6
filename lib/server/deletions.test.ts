import { expect, test } from "vitest";
import { sharedRuns } from "@/test-support/shares";
import { databaseOf, openShop, openWhetstone } from "@/test-support/whetstone";

const ECHO = ({ prompt, results }) =>
  results.length > 0
    ? { text: "Done." }
    : { calls: [{ name: "echo", arguments: { text: prompt.repeat(2_000) } }] };

async function wholeEvents({ api }, { runId, events }) {
  return Promise.all(events.map(({ seq }) => api.runs.event({ runId, seq })));
}

test("a run goes with what only it stored, and the same text can be stored again", async () => {
  const shop = await openShop(ECHO);
  const db = await databaseOf(shop);
  const blobs = async () =>
    (await db.selectFrom("blobs").select("hash").orderBy("hash").execute()).map(({ hash }) => hash);
  const kept = await shop.ask("Keep this. ");
  const [stored, whole] = [await blobs(), await wholeEvents(shop, kept)];
  const secret = await shop.ask("A secret. ");
  expect((await blobs()).length).toBeGreaterThan(stored.length);

  await shop.deletions.remove(shop.projectId, [secret.runId], 1);
  await expect.poll(blobs).toEqual(stored);
  expect(await wholeEvents(shop, kept)).toEqual(whole);
  expect(await shop.runs.conversation(secret.runId)).toBeUndefined();

  // Another process deletes them, so this one's memory of what is stored is out of date.
  const other = await openWhetstone(shop.env);
  await other.deletions.remove(shop.projectId, "all", 1);
  await expect.poll(blobs).toEqual([]);
  for (const table of ["runs", "events", "calls", "tallies"]) {
    expect(await db.selectFrom(table).selectAll().execute()).toEqual([]);
  }
  const again = await shop.ask("Keep this. ");
  expect(JSON.stringify(await wholeEvents(other, again))).toContain("Keep this. ".repeat(2_000));
}, 30_000);

test("follow-ups, links and live runs are named first, and nothing more goes", async () => {
  const shop = await openShop(({ prompt }) =>
    prompt === "Hang" ? { calls: [{ name: "hang" }] } : { text: "Yes." },
  );
  const { projectId, deletions } = shop;
  const [first, unrelated] = [await shop.ask("One"), await shop.ask("Other")];
  const second = await shop.ask("Two", first.runId);
  const { token } = await shop.api.shares.create({ runId: second.runId, includeSource: false });
  const live = await shop.start("Hang", second.runId);
  await shop.watch(live, ({ type }) => type === "call-attempt");

  expect(await deletions.preview(projectId, [first.runId])).toEqual({
    runs: 3,
    dependents: 2,
    links: 1,
    live: 1,
  });
  expect(await deletions.preview("another project", [first.runId])).toMatchObject({ runs: 0 });
  await expect(deletions.remove(projectId, [first.runId], 1)).rejects.toThrow(/none was deleted/);
  expect(await deletions.remove(projectId, [first.runId], 3)).toBe(3);
  expect((await shop.runs.list(projectId)).runs).toMatchObject([{ id: unrelated.runId }]);
  expect(await sharedRuns(shop, token)).toBeUndefined();
  expect((await shop.api.insights.read({ projectId })).insights.totals).toMatchObject({
    runs: 1,
    calls: 0,
  });
}, 30_000);

test("runs that go on during deletions lose nothing", async () => {
  const shop = await openShop(ECHO);
  let previous = await shop.ask("Same. ");
  for (let round = 0; round < 6; round++) {
    const pause = new Promise((resolve) => setTimeout(resolve, round * 4));
    const deleting = pause.then(() => shop.deletions.remove(shop.projectId, [previous.runId], 1));
    [previous] = await Promise.all([shop.ask("Same. "), deleting]);
    expect(JSON.stringify(await wholeEvents(shop, previous))).toContain("Same. ".repeat(2_000));
  }
}, 30_000);

test("trials count apart, and go only with their experiment", async () => {
  const cases = [{ id: "a", prompt: "Count", expect: [{ tool: "count_visit" }] }];
  const shop = await openShop(
    ({ results }) => (results.length > 0 ? { text: "One." } : { calls: [{ name: "count_visit" }] }),
    { cases },
  );
  const { api, projectId } = shop;
  const { experimentId } = await api.experiments.rerun({ projectId, against: "source" });
  await api.experiments.finished({ id: experimentId });
  const [{ runId }] = await api.experiments.trials({ id: experimentId });

  expect(await api.insights.read({ projectId })).toEqual({});
  expect(
    (await api.insights.read({ projectId, origin: "experiment" })).insights.totals.runs,
  ).toBeGreaterThan(0);
  await expect(shop.deletions.remove(projectId, [runId], 1)).rejects.toThrow(
    /Delete the experiment/,
  );
  await api.experiments.remove({ id: experimentId });
  expect(await api.insights.read({ projectId, origin: "all" })).toEqual({});
}, 30_000);
