import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import pg from "pg";
import { newProject } from "../lib/domain/new-project";
import { summarize } from "../lib/trace/summary";
import { clientOf } from "../test-support/client";
import { startMockProvider } from "../test-support/mock-provider";
import { hasPostgres, startPostgres } from "../test-support/postgres";
import { BINARY, serve, startWorker } from "../test-support/serve";
import { shopSources } from "../test-support/shop";

test.describe.configure({ mode: "serial", timeout: 180_000 });
test.skip(!hasPostgres, "PostgreSQL's pg_ctl is not installed.");

/** Calls the tool that the question's first word names, and answers with its result. */
const obey = ({ prompt, results }) =>
  results.length > 0
    ? { text: results[0] }
    : { calls: [{ name: prompt.split(" ")[0] }], delayMs: prompt.includes("case") ? 100 : 0 };
const has = (type) => (events) => events.some((event) => event.type === type);

const team = {};

test.beforeAll(async () => {
  test.setTimeout(180_000);
  team.postgres = await startPostgres();
  team.provider = await startMockProvider(obey);
  team.env = { DATABASE_URL: team.postgres.url, WHETSTONE_SECRET_KEY: "the team's secret" };
  // All at once on an empty database, as a first deployment starts.
  const web = [1, 2].map(() => serve(team.env, ["--no-worker"]));
  const workers = [1, 2].map(() => startWorker(team.env));
  [team.web, team.workers] = [await Promise.all(web), await Promise.all(workers)];
  [team.a, team.b] = team.web.map(({ url }) => clientOf(url));
});

test.afterAll(async () => {
  await Promise.all([...(team.web ?? []), ...(team.workers ?? [])].map((each) => each.close()));
  await team.provider?.close();
  team.postgres?.close();
});

async function openShop(fields = {}, client = team.a) {
  const model = team.provider.settings();
  const project = newProject({ name: "Shop", sources: shopSources(), model, ...fields });
  const { id: projectId } = await client.api.projects.create(project);
  const start = async (prompt, after?) =>
    (await client.api.runs.start({ projectId, prompt, parent: after && { runId: after } })).runId;
  return { project, projectId, start };
}

async function query(text) {
  const client = new pg.Client(team.postgres.url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

test("a run that one instance starts is watched, approved, answered and stopped on another", async () => {
  const { b } = team;
  expect(await query("select id from whetstone.projects")).toHaveLength(1);
  const { start } = await openShop({ toolSettings: { hang: { handler: { kind: "manual" } } } });
  async function waiting(prompt) {
    const runId = await start(prompt);
    const { callId } = (await b.watch(runId, has("call-wait"))).find(({ callId }) => callId);
    return { runId, callId, ended: b.watch(runId).then(summarize) };
  }

  const refund = await waiting("refund");
  await b.api.runs.approve({ runId: refund.runId, callId: refund.callId, allowed: true });
  expect(await refund.ended).toMatchObject({ answer: '{"refunded":true}' });
  await expect(
    b.api.runs.approve({ runId: refund.runId, callId: refund.callId, allowed: true }),
  ).rejects.toThrow(/no longer/);

  const typed = await waiting("hang");
  const value = "Longer than a notification. ".repeat(400);
  await b.api.runs.answer({ runId: typed.runId, callId: typed.callId, reply: { ok: true, value } });
  expect((await typed.ended).answer).toContain(value);

  const stopped = await waiting("refund");
  await b.api.runs.stop({ runId: stopped.runId });
  expect(await stopped.ended).toMatchObject({ status: "cancelled" });
  await expect(start("")).rejects.toThrow(/nothing to answer/);
});

test("a follow-up goes to the worker that has the conversation's module state", async () => {
  const { start } = await openShop();
  let runId = "";
  for (const visits of [1, 2, 3, 4]) {
    runId = await start("count_visit", runId || undefined);
    expect(summarize(await team.b.watch(runId)).answer).toBe(`{"visits":${visits}}`);
  }
});

test("a worker is killed during 500 cases, and every case has exactly one result", async () => {
  const cases = Array.from({ length: 500 }, (_, index) => ({
    id: `${index}`,
    prompt: `count_visit for case ${index}`,
    expect: [{ tool: "count_visit" }],
  }));
  const { project, projectId } = await openShop({ cases });
  const { variants, model, guards, faults } = project;
  const arms = [{ label: "As written", variant: variants[0], model, guards, faults }];
  const plan = { name: "All", arms, firstStep: true, concurrency: 4 };
  const { experimentId } = await team.a.api.experiments.start({ projectId, plan });

  const owners = "select distinct lease_owner from whetstone.trials where lease_owner is not null";
  await expect.poll(() => query(owners), { intervals: [50], timeout: 60_000 }).toHaveLength(2);
  await team.workers[0].kill("SIGKILL");

  const path = `/api/experiments/${experimentId}`;
  const status = async () => (await team.b.json(path)).status;
  await expect.poll(status, { timeout: 120_000 }).toBe("completed");
  const trials = await team.b.json(`${path}/trials`);
  expect(trials.map(({ caseId }) => caseId).sort()).toEqual(cases.map(({ id }) => id).sort());
  const runs = await query(
    "select distinct runs.id from whetstone.trials join whetstone.runs on runs.id = run_id where status = 'completed'",
  );
  expect(runs).toHaveLength(500);
  const open = "select id from whetstone.runs where lease_owner is not null";
  await expect.poll(() => query(open), { timeout: 60_000 }).toEqual([]);
});

test("a database that is away gives a clear error, and all goes on when it is back", async () => {
  const { project, projectId, start } = await openShop();
  team.postgres.stop();
  const saving = team.a.api.projects.save({ id: projectId, revision: 1, project });
  await expect(saving).rejects.toThrow(/The database at DATABASE_URL does not answer/);
  expect((await fetch(`${team.web[0].url}/healthz`)).status).toBe(503);

  team.postgres.start();
  await expect(async () => {
    expect(summarize(await team.b.watch(await start("count_visit"))).status).toBe("completed");
  }).toPass({ timeout: 60_000 });
});

test("the embedded database moves over, with its runs, links and keys", async () => {
  const laptop = await serve({ WHETSTONE_SECRET_KEY: team.env.WHETSTONE_SECRET_KEY });
  const client = clientOf(laptop.url);
  const { start } = await openShop({}, client);
  const runId = await start("count_visit \u0000 😀");
  await client.watch(runId);
  await client.api.keys.set({ origin: "https://api.openai.com", key: "a-saved-key" });
  const { token } = await client.api.shares.create({ runId, includeSource: true });
  const download = await client.text(`/s/${token}/download`);
  await laptop.kill();

  const env = { ...team.env, WHETSTONE_DATA_DIR: laptop.dataDir };
  const move = () => promisify(execFile)(process.execPath, [BINARY, "move-data"], { env });
  expect((await move()).stdout).toMatch(/projects: 2 rows/);
  expect((await move()).stdout).not.toMatch(/: \d+ row/);
  await laptop.close();
  expect(await team.b.text(`/s/${token}/download`)).toBe(download);
  expect(await team.b.api.keys.list()).toHaveLength(1);
});

test("without a worker a run is refused with advice", async () => {
  expect(await team.workers[1].kill()).toBe(0);
  await expect((await openShop()).start("count_visit")).rejects.toThrow(/whetstone worker/);
});

test("no process without the access token stays beside one that has it", async () => {
  const guarded = await startWorker({ ...team.env, WHETSTONE_ACCESS_TOKEN: "the team's token" });
  team.workers.push(guarded);
  await expect(startWorker(team.env)).rejects.toThrow(/same WHETSTONE_ACCESS_TOKEN/);
  await expect.poll(team.web[0].output).toMatch(/same WHETSTONE_ACCESS_TOKEN/);
  await expect(() => expect(fetch(team.web[0].url)).rejects.toThrow()).toPass();
});
