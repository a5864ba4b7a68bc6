import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { NAIVE } from "@/lib/domain/guard-presets";
import { serverSource } from "@/lib/domain/mcp-servers";
import { openShop, openWhetstone } from "@/test-support/whetstone";

const casesOf = (count, tool = "count_visit") =>
  Array.from({ length: count }, (_, index) => ({
    id: `c${index}`,
    prompt: `Question ${index}`,
    expect: [{ tool }],
  }));
const calling =
  (name) =>
  ({ results }) =>
    results.length > 0 ? { text: results.join() } : { calls: [{ name }] };
const CLEARER = {
  id: "v",
  name: "Clearer",
  edits: [
    {
      kind: "describe",
      toolId: "count_visit",
      was: "Counts a visit",
      text: "Use this for questions about visits",
    },
  ],
};
const readsDescriptions = (request) =>
  calling(JSON.stringify(request.body).includes("Use this") ? "count_visit" : "refund")(request);

async function openLab(script, fields, mock?) {
  const shop = await openShop(script, fields, mock);
  const { model, guards, faults, variants } = shop.project;
  const arm = {
    label: "As written",
    variant: { ...variants[0], edits: [] },
    model,
    guards,
    faults,
  };
  const begin = async (plan = {}) =>
    (
      await shop.api.experiments.start({
        projectId: shop.projectId,
        plan: { name: "Test", arms: [arm], ...plan },
      })
    ).experimentId;
  const run = async (plan?) => shop.api.experiments.finished({ id: await begin(plan) });
  return { ...shop, arm, begin, run };
}

test("the most calls of a first reply include searches past a shortlist", async () => {
  const lab = await openLab(
    () => ({ calls: [{ name: "search_tools", arguments: { query: "visit" } }] }),
    { cases: casesOf(2) },
  );
  const guards = { ...lab.arm.guards, shortlist: { on: true, tools: 1 } };
  const plan = { name: "Test", arms: [{ ...lab.arm, guards }], firstStep: true };
  const { modelCalls } = await lab.api.experiments.estimate({ projectId: lab.projectId, plan });
  const { progress } = await lab.run(plan);
  expect(progress.modelCalls).toBeGreaterThan(modelCalls.likely);
  expect(progress.modelCalls).toBeLessThanOrEqual(modelCalls.most);
});

test("a better variant gets its verdict, and every trial is a run that opens", async () => {
  const lab = await openLab(readsDescriptions, { cases: casesOf(8) });
  const plan = { name: "Test", arms: [lab.arm, { ...lab.arm, variant: CLEARER }], repeats: 2 };
  expect(await lab.api.experiments.estimate({ projectId: lab.projectId, plan })).toMatchObject({
    trials: 32,
    modelCalls: { likely: 64, most: 640 },
  });
  expect(lab.provider.requests).toEqual([]);

  const { id, status, progress, results } = await lab.run(plan);
  expect([status, progress]).toEqual([
    "completed",
    { trials: 32, done: 32, outages: 0, modelCalls: 64 },
  ]);
  expect(results.comparisons[0]).toMatchObject({ verdict: "better", cases: 8, regressed: [] });
  expect(results.comparisons[0].addedTokens).toBeGreaterThan(0);
  expect(results.arms[0]).toMatchObject({
    failures: { "wrong-tool": 16 },
    confusions: [{ expected: "count_visit", called: "refund", count: 16 }],
  });
  expect(results.arms[1]).toMatchObject({ passK: [1, 1], steps: 2 });

  expect(await lab.api.experiments.trials({ id, called: "refund", caseId: "c3" })).toHaveLength(2);
  for (const { runId } of await lab.api.experiments.trials({ id, arm: 1 })) {
    const [{ events }] = await lab.runs.conversation(runId);
    expect(events.find(({ type }) => type === "call-end").result).toEqual({ visits: 1 });
  }
  expect((await lab.runs.list(lab.projectId)).runs).toEqual([]);
});

test("tool order varies by case and not by arm, and a smaller toolset keeps the expected tool", async () => {
  const lab = await openLab(calling("count_visit"), { cases: casesOf(12) });
  await lab.run({
    arms: [lab.arm, { ...lab.arm, variant: CLEARER }, { ...lab.arm, toolCount: 2 }],
    firstStep: true,
  });
  const byCase = casesOf(12).map(({ prompt }) =>
    lab.provider.requests
      .filter((each) => each.prompt === prompt)
      .map(({ tools }) => tools)
      .sort((a, b) => b.length - a.length),
  );
  for (const [first, second, few] of byCase) {
    expect(second).toEqual(first);
    expect(few).toEqual(first.filter((name) => few.includes(name)));
    expect([few.length, few.includes("count_visit")]).toEqual([2, true]);
  }
  const orders = [...new Set(byCase.map(([first]) => first.join()))];
  expect(orders).toEqual([orders[0], orders[0].split(",").reverse().join()]);
});

test("a budget stops it, and resuming runs only what is left", async () => {
  const lab = await openLab(calling("count_visit"), { cases: casesOf(20) });
  const { id, status, progress } = await lab.run({ firstStep: true, budget: { modelCalls: 5 } });
  expect([status, progress.done, lab.provider.requests.length]).toEqual(["budget", 5, 5]);
  await lab.api.experiments.resume({ id, budget: {} });
  expect((await lab.api.experiments.finished({ id })).status).toBe("completed");
  expect(lab.provider.requests).toHaveLength(20);
});

test("a hosted model's cost is estimated, and a budget in dollars stops it", async () => {
  const lab = await openLab(() => ({ text: "No", usage: { input: 1_000_000, output: 1 } }), {
    cases: casesOf(9),
  });
  const arms = [{ ...lab.arm, model: lab.provider.settings("openai", { id: "gpt-4o" }) }];
  const estimate = await lab.api.experiments.estimate({
    projectId: lab.projectId,
    plan: {
      name: "",
      arms: [...arms, lab.arm],
    },
  });
  expect(estimate.costUsd).toBeGreaterThan(0.001);
  expect(estimate.unpriced).toEqual(["As written"]);
  // Each call costs $2.50, which nothing could tell before the first.
  const { status, progress } = await lab.run({ arms, budget: { usd: 9 } });
  expect([status, progress.done, lab.provider.requests.length]).toEqual(["budget", 3, 3]);
});

test("stopping cuts trials short and grades none of them", async () => {
  let hangs = true;
  const lab = await openLab(() => (hangs ? { end: "hang", stopAfter: 1 } : { text: "No" }), {
    cases: casesOf(3),
  });
  const id = await lab.begin();
  await vi.waitFor(() => expect(lab.provider.requests).toHaveLength(3), 10_000);
  await lab.api.experiments.stop({ id });
  expect(await lab.api.experiments.view({ id })).toMatchObject({
    status: "stopped",
    progress: { done: 0 },
  });
  hangs = false;
  await lab.api.experiments.resume({ id });
  expect((await lab.api.experiments.finished({ id })).results.arms[0].failures).toEqual({
    "no-call": 3,
  });
});

test("a rate limit is waited out with no guard on, and outages are counted apart and tried again", async () => {
  let [refusals, isDown] = [3, true];
  const lab = await openLab(
    (request) => {
      if (refusals-- > 0) return { status: 429, headers: { "retry-after-ms": "20" } };
      return isDown && request.prompt === "Question 1"
        ? { status: 500 }
        : calling("count_visit")(request);
    },
    { cases: casesOf(4), guards: NAIVE },
  );
  const { id, results } = await lab.run();
  expect(results.arms[0]).toMatchObject({
    trials: 3,
    outages: 1,
    failures: {},
    firstTry: { rate: 1 },
  });
  isDown = false;
  await lab.api.experiments.resume({ id });
  expect((await lab.api.experiments.finished({ id })).results.arms[0]).toMatchObject({
    trials: 4,
    outages: 0,
  });
});

test("a wrong key halts it at once", async () => {
  const lab = await openLab([], { cases: casesOf(50) }, { apiKey: "another" });
  const { status, reason } = await lab.run({ concurrency: 2 });
  expect([status, reason]).toEqual(["failed", expect.stringContaining("Incorrect API key")]);
  expect(lab.provider.requests.length).toBeLessThanOrEqual(2);
});

test("a write to a real system is mocked unless it is allowed, and nothing waits for a person", async () => {
  const hits = [];
  const api = createServer((request, response) => response.end(String(hits.push(request.method))));
  await once(api.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void api.close());
  const origin = `http://127.0.0.1:${api.address().port}`;
  const http = (method) => ({ handler: { kind: "http", method, url: origin, headers: {} } });
  const toolSettings = {
    count_visit: http("GET"),
    hang: http("POST"),
    refund: http("DELETE"),
    echo: { handler: { kind: "manual" } },
  };
  const calls = Object.keys(toolSettings).map((name) => ({
    name,
    arguments: name === "echo" ? { text: "a" } : {},
  }));
  const lab = await openLab(({ results }) => (results.length > 0 ? { text: "Done" } : { calls }), {
    cases: [{ id: "a", prompt: "All", expect: calls.map(({ name }) => ({ tool: name })) }],
    hosts: [{ origin, on: true }],
    toolSettings,
  });
  const { mocked } = await lab.api.experiments.estimate({
    projectId: lab.projectId,
    plan: { name: "", arms: [lab.arm] },
  });
  expect(mocked.sort()).toEqual(["echo", "hang", "refund"]);
  expect((await lab.run()).results.arms[0]).toMatchObject({
    firstTry: { rate: 1 },
    recovered: undefined,
    mocked: 3,
    standIns: ["echo", "hang", "refund"],
    cases: { passed: 0, unmeasured: 1 },
  });
  expect(hits).toEqual(["GET"]);
  await lab.run({ allowWrites: true });
  expect(hits.sort()).toEqual(["GET", "GET", "POST"]);
});

test("a case that names an unknown tool is refused before anything runs", async () => {
  const lab = await openLab([], { cases: casesOf(1, "count_visits") });
  await expect(lab.begin()).rejects.toThrow(
    'The case "Question 0": There is no tool "count_visits". Did you mean count_visit?',
  );
  expect(await lab.api.experiments.list({ projectId: lab.projectId })).toEqual([]);
});

test("two containers share the trials, and each runs once", async () => {
  const lab = await openLab(() => ({ text: "No", delayMs: 30 }), { cases: casesOf(80) });
  const other = await openWhetstone(lab.env);
  const id = await lab.begin({ concurrency: 2 });
  const views = await Promise.all([lab, other].map(({ api }) => api.experiments.finished({ id })));
  expect(views.map(({ progress }) => progress.done)).toEqual([80, 80]);
  expect(lab.provider.requests).toHaveLength(80);
});

test("after a shutdown and a kill it goes on by itself, and repeats only what was under way", async () => {
  const lab = await openLab(() => ({ text: "No", delayMs: 50 }), { cases: casesOf(100) });
  const { requests } = lab.provider;
  const id = await lab.begin({ concurrency: 4 });
  await vi.waitFor(() => expect(requests.length).toBeGreaterThan(8), 10_000);
  await lab.close();

  const { env } = lab;
  const script = `import { readConfig } from "@/lib/server/config";
    import { createWhetstone } from "@/lib/server/whetstone";
    await createWhetstone(readConfig());`;
  const child = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
    env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = requests.length;
  await vi.waitFor(() => expect(requests.length).toBeGreaterThan(seen + 12), {
    timeout: 60_000,
    interval: 5,
  });
  child.kill("SIGKILL");
  await once(child, "close");

  const { api } = await openWhetstone(env);
  await vi.waitFor(
    async () => expect((await api.experiments.view({ id })).status).toBe("completed"),
    20_000,
  );
  expect((await api.experiments.trials({ id })).map(({ caseId }) => caseId)).toEqual(
    casesOf(100).map(({ id }) => id),
  );
  expect(requests.length).toBeLessThanOrEqual(100 + 2 * 4);
}, 120_000);

test("one that may write does not go on by itself", async () => {
  const lab = await openLab(() => ({ end: "hang", stopAfter: 1 }), { cases: casesOf(2) });
  const id = await lab.begin({ allowWrites: true });
  await vi.waitFor(() => expect(lab.provider.requests).toHaveLength(2), 10_000);
  await lab.close();
  const { api } = await openWhetstone(lab.env);
  expect(await api.experiments.finished({ id })).toMatchObject({
    status: "stopped",
    reason: expect.stringContaining("including their writes"),
  });
  expect(lab.provider.requests).toHaveLength(2);
});

test("a rerun counts against the source or the last rerun, and runs no baseline twice", async () => {
  const lab = await openLab(readsDescriptions, {
    cases: casesOf(3),
    variants: [CLEARER],
    activeVariantId: "v",
  });
  async function rerun(against) {
    const before = lab.provider.requests.length;
    const { experimentId } = await lab.api.experiments.rerun({ projectId: lab.projectId, against });
    const { fixed, regressed } = (await lab.api.experiments.finished({ id: experimentId })).results
      .comparisons[0];
    for (const { runId } of await lab.api.experiments.trials({ id: experimentId }))
      expect(await lab.runs.conversation(runId)).toBeDefined();
    return [fixed.length, regressed.length, lab.provider.requests.length - before];
  }
  expect(await rerun("source")).toEqual([3, 0, 12]);
  expect(await rerun("source")).toEqual([3, 0, 6]);
  await lab.projects.save(lab.projectId, 1, {
    ...lab.project,
    variants: [{ ...CLEARER, edits: [] }],
  });
  // The cache has the answers for the tools as written, until they are asked for again unchanged.
  expect(await rerun("previous")).toEqual([0, 3, 0]);
  expect(await rerun("previous")).toEqual([0, 0, 6]);
  expect(await lab.api.experiments.list({ projectId: lab.projectId })).toEqual([]);
});

test("a link opens the results and their runs, without source, address or other runs", async () => {
  const key = `sk-${"a1B2".repeat(10)}`;
  const lab = await openLab(calling("count_visit"), {
    cases: [{ ...casesOf(1)[0], prompt: `My key is ${key}` }],
  });
  const { id } = await lab.run({ arms: [{ ...lab.arm, sources: lab.project.sources }] });
  const token = (await lab.api.shares.createForExperiment({ experimentId: id })).token;
  const { shared } = lab.api;
  const [{ runId }] = await shared.trials({ token });
  const all = [
    await shared.experiment({ token }),
    await shared.trialRun({ token, runId }),
    await shared.trialEvent({ token, runId, seq: 2 }),
  ];
  expect(all[2].body).toBeDefined();
  for (const hidden of [key, lab.provider.url, "A remark", lab.projectId])
    expect(JSON.stringify(all)).not.toContain(hidden);
  const { runId: other } = await lab.ask("Private");
  await expect(shared.trialRun({ token, runId: other })).rejects.toThrow(/does not exist/);
  await lab.api.shares.revoke({ token });
  await expect(shared.experiment({ token })).rejects.toThrow(/revoked/);
  await expect(shared.trialRun({ token, runId })).rejects.toThrow(/revoked/);
});

test("removing takes its runs, but for one that was continued", async () => {
  const lab = await openLab(calling("count_visit"), { cases: casesOf(2) });
  const { id } = await lab.run();
  const [kept, gone] = await lab.api.experiments.trials({ id });
  const followUp = await lab.ask("Again", kept.runId);
  await lab.api.experiments.remove({ id });
  await expect(lab.api.experiments.view({ id })).rejects.toThrow("does not exist");
  expect(await lab.runs.conversation(gone.runId)).toBeUndefined();
  expect(await lab.runs.conversation(followUp.runId)).toHaveLength(2);
});

test("a case made from a follow-up holds the conversation, and passes", async () => {
  const lab = await openLab(calling("count_visit"), {});
  const made = await lab.api.cases.fromRun({
    runId: (await lab.ask("Again", (await lab.ask("Count")).runId)).runId,
  });
  expect(made).toMatchObject({
    prompt: "Again",
    expect: [{ tool: "count_visit" }],
    labelledBy: "model",
  });
  await lab.projects.save(lab.projectId, 1, { ...lab.project, cases: [made] });
  expect((await lab.run()).results.cases[0].arms[0].passed).toBe(1);
  expect(lab.provider.requests.at(-2).body.messages).toHaveLength(5);
});

test.each(["host", "server", "trust"])(
  "it does not resume once a %s is withdrawn",
  async (what) => {
    const origin = "https://a.example";
    const lab = await openLab(calling("count_visit"), { cases: casesOf(3) });
    const save = (revision, without?) => {
      const address = { command: "x", args: [], env: {} };
      const server = {
        name: "crm",
        address,
        on: without !== "server",
        trusted: without !== "trust",
      };
      return lab.projects.save(lab.projectId, revision, {
        ...lab.project,
        hosts: [{ origin, on: without !== "host" }],
        sources: [...lab.project.sources, serverSource("crm", server)],
      });
    };
    await save(1);
    const { id } = await lab.run({ concurrency: 1, budget: { modelCalls: 2 } });
    const resumed = () =>
      lab.api.experiments
        .resume({ id, budget: {} })
        .then(() => lab.api.experiments.finished({ id }));
    await save(2, what);
    expect(await resumed()).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(what === "host" ? origin : "`crm`"),
      progress: { done: 1 },
    });
    await save(3);
    expect((await resumed()).status).toBe("completed");
  },
);

test.each([
  [true, 2],
  [false, 4],
])("trials that share a prefix run together (keepOrder: %s)", async (keepOrder, prefixes) => {
  const lab = await openLab(readsDescriptions, { cases: casesOf(20) });
  const arms = [lab.arm, { ...lab.arm, label: "Clearer", variant: CLEARER }];
  await lab.run({ arms, firstStep: true, keepOrder, concurrency: 1 });
  const sent = lab.provider.requests.map(({ body }) => JSON.stringify(body.tools));
  expect(sent).toHaveLength(40);
  expect(sent.filter((tools, at) => tools !== sent[at - 1])).toHaveLength(prefixes);
});

test("one that may stop early ends with its verdict, and says how many cases it left", async () => {
  const lab = await openLab(readsDescriptions, { cases: casesOf(60) });
  const arms = [lab.arm, { ...lab.arm, variant: CLEARER }];
  const { status, progress, results } = await lab.run({ arms, firstStep: true, stopEarly: true });
  expect([status, lab.provider.requests.length]).toEqual(["completed", progress.done]);
  expect(progress.done).toBeLessThan(60);
  const [{ verdict, cases, words }] = results.comparisons;
  expect([verdict, words]).toEqual([
    "better",
    expect.stringContaining(`other ${60 - cases} cases`),
  ]);
});
