import { spawn } from "node:child_process";
import { once } from "node:events";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { HARDENED } from "@/lib/domain/guard-presets";
import { chatDelta } from "@/test-support/mock-provider/chat";
import { goodDescription, VAGUE_CASES, VAGUE_TOOLS } from "@/test-support/vague-tools";
import { databaseOf, openShop, openWhetstone, shopSources } from "@/test-support/whetstone";

/** With the mock's usage below, a call costs one cent. */
const PRICE = { input: 5, output: 50 };
const usage = { input: 1_000, output: 100 };
const VAGUE = { sources: shopSources(VAGUE_TOOLS), cases: VAGUE_CASES };

const casesOf = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `c${index}`,
    prompt: `Question ${index}`,
    expect: [{ tool: "count_visit" }],
  }));
const twoSteps = ({ results }) =>
  results.length > 0 ? { text: "Done", usage } : { calls: [{ name: "count_visit" }], usage };

async function openLab(script, fields = { cases: casesOf(20) }) {
  const shop = await openShop(script, fields);
  const { guards, faults, variants } = shop.project;
  const model = shop.provider.settings("compatible", { price: PRICE });
  const arm = { label: "A", variant: variants[0], model, guards, faults };
  const planOf = (plan) => ({ name: "Test", arms: [arm], ...plan });
  const begin = async (plan) =>
    (await shop.api.experiments.start({ projectId: shop.projectId, plan: planOf(plan) }))
      .experimentId;
  const run = async (plan) => shop.api.experiments.finished({ id: await begin(plan) });
  const { requests } = shop.provider;
  return { ...shop, model, arm, planOf, begin, run, requests };
}

test("calls never pass the budget, whatever the model does and however many run at once", async () => {
  let replies = [];
  const lab = await openLab(() => replies[lab.requests.length % replies.length]);
  const reply = fc.constantFrom(
    { text: "No" },
    { calls: [{ name: "count_visit" }] },
    { status: 429, headers: { "retry-after-ms": "1" } },
    { status: 503, headers: { "retry-after-ms": "1" } },
  );
  const inputs = [
    fc.array(reply, { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 0, max: 15 }),
    fc.integer({ min: 1, max: 16 }),
  ];
  await fc.assert(
    fc.asyncProperty(...inputs, async (script, modelCalls, concurrency) => {
      replies = script;
      lab.requests.length = 0;
      const { status, progress } = await lab.run({
        concurrency,
        cache: false,
        budget: { modelCalls },
      });
      expect([status, progress.modelCalls, lab.requests.length]).toEqual([
        "budget",
        modelCalls,
        modelCalls,
      ]);
    }),
    { seed: 1, numRuns: 12 },
  );
}, 60_000);

test("a request that is sent again in another form counts too", async () => {
  const lab = await openLab(({ body }) =>
    body.stream_options ? { status: 400, message: "Unknown field stream_options" } : { text: "No" },
  );
  const { progress } = await lab.run({ firstStep: true, budget: { modelCalls: 11 } });
  expect([progress.modelCalls, progress.outages, lab.requests.length]).toEqual([11, 0, 11]);
});

test("a run's own cost limit is refused on a model with no price", async () => {
  const guards = { ...HARDENED, limits: { ...HARDENED.limits, costUsd: 1 } };
  const { start } = await openShop([], { guards });
  await expect(start("Hello")).rejects.toThrow(/price of mock-small .* is unknown/);
});

test("a trial that the budget cuts short is in no rate, and runs again on resume", async () => {
  const lab = await openLab(twoSteps, { cases: casesOf(8) });
  const { id, progress, results } = await lab.run({ budget: { modelCalls: 9 } });
  expect(progress).toMatchObject({ done: 4, outages: 0, modelCalls: 9 });
  expect(results.arms[0].failures).toEqual({});

  await lab.api.experiments.resume({ id, budget: { modelCalls: 17 } });
  const resumed = await lab.api.experiments.finished({ id });
  expect([resumed.status, resumed.progress.done, lab.requests.length]).toEqual([
    "completed",
    8,
    // The step that was answered before the stop is not paid for again.
    16,
  ]);
});

test.each([0, 0.035, 0.2])("a budget of $%d is not passed at a given price", async (usd) => {
  const lab = await openLab(twoSteps);
  const { status, progress } = await lab.run({ concurrency: 16, budget: { usd } });
  expect(status).toBe("budget");
  expect(progress.costUsd ?? 0).toBeCloseTo(lab.requests.length * 0.01, 9);
  expect(lab.requests.length).toBeLessThanOrEqual(usd * 100);
  expect(lab.requests.length).toBeGreaterThanOrEqual(Math.floor(usd * 100) - 1);
});

test("a reply's cap is reserved whole, since the model may use it", async () => {
  const lab = await openLab(twoSteps);
  const arms = [{ ...lab.arm, model: { ...lab.model, maxOutputTokens: 100_000 } }];
  const { reason } = await lab.run({ arms, budget: { usd: 1 } });
  expect([reason, lab.requests]).toEqual([expect.stringContaining("could cost $5.00"), []]);
});

test("a provider that reports no usage is charged an estimate, and the run says so", async () => {
  const chunks = [chatDelta({ content: "No" }), chatDelta({}, "stop"), "[DONE]"];
  const lab = await openLab(() => ({ chunks }), { cases: casesOf(60) });
  const { id, status, progress } = await lab.run({ budget: { usd: 0.01 } });
  expect(status).toBe("budget");
  expect(progress.costUsd).toBeGreaterThan(0.003);
  expect(progress.costUsd).toBeLessThanOrEqual(0.01);
  const [{ runId }] = await lab.api.experiments.trials({ id });
  expect(await lab.watch(runId)).toContainEqual(
    expect.objectContaining({ kind: "cost-estimated" }),
  );
});

test("a limit in dollars on a model with no price is refused wherever it can be given", async () => {
  const lab = await openLab(twoSteps, VAGUE);
  const { api, projectId } = lab;
  const model = lab.provider.settings();
  const [arms, budget] = [[{ ...lab.arm, model }], { usd: 1 }];
  const { id } = await lab.run({ arms, budget: { modelCalls: 0 } });
  const guards = { ...lab.arm.guards, limits: { ...lab.arm.guards.limits, costUsd: 1 } };
  for (const attempt of [
    () => api.experiments.estimate({ projectId, plan: lab.planOf({ arms, budget }) }),
    () => lab.begin({ arms, budget }),
    () => lab.begin({ arms: [{ ...lab.arm, model, guards }] }),
    () => api.experiments.resume({ id, budget }),
    () => api.experiments.rerun({ projectId, against: "source", budget }),
    () => api.optimizer.start({ projectId, plan: { rewriter: lab.model, budget } }),
    () => lab.api.cases.draft({ projectId, model, count: 3, budget }),
  ]) {
    await expect(attempt()).rejects.toThrow(/price of mock-small .* is unknown/);
  }
  expect(lab.requests).toEqual([]);
});

test("two processes on one database keep to one budget", async () => {
  const lab = await openLab((request) => ({ ...twoSteps(request), delayMs: 30 }), {
    cases: casesOf(100),
  });
  const other = await openWhetstone(lab.env);
  const id = await lab.begin({ budget: { modelCalls: 75 } });
  await Promise.all([lab.api.experiments.finished({ id }), other.api.experiments.finished({ id })]);
  expect([(await lab.api.experiments.progress({ id })).modelCalls, lab.requests.length]).toEqual([
    75, 75,
  ]);
});

test("a rerun is estimated without the baseline that it reuses, and takes a budget", async () => {
  const { api, projectId, requests } = await openLab(twoSteps, { cases: casesOf(3) });
  const rerun = async (budget?) =>
    api.experiments.finished({
      id: (await api.experiments.rerun({ projectId, against: "source", budget })).experimentId,
    });
  expect(
    (await api.experiments.estimateRerun({ projectId, against: "source" })).modelCalls.likely,
  ).toBe(12);
  await rerun();
  expect(
    (await api.experiments.estimateRerun({ projectId, against: "source" })).modelCalls.likely,
  ).toBe(6);
  expect([(await rerun({ modelCalls: 4 })).status, requests.length]).toEqual(["budget", 16]);
});

test("drafting is estimated, and its batches share one budget", async () => {
  const lab = await openLab(() => ({ text: "Nothing", usage }));
  const asked = { projectId: lab.projectId, model: lab.model, count: 9, budget: { usd: 0.015 } };
  const estimate = await lab.api.cases.estimateDrafts(asked);
  const { spent, batches } = await lab.api.cases.draft(asked);
  expect([estimate.modelCalls.likely, estimate.costUsd > 0]).toEqual([batches, true]);
  expect(spent).toEqual({ modelCalls: 1, costUsd: expect.closeTo(0.01, 9) });
  await expect(lab.api.cases.draft({ ...asked, batch: 1, spent })).rejects.toThrow(
    "budget of $0.015",
  );
  expect(lab.requests).toHaveLength(1);
});

test("the rewriter keeps to the optimizer's budget", async () => {
  const lab = await openLab(({ prompt }) => ({ text: goodDescription(prompt), usage }), {
    ...VAGUE,
    model: { provider: "builtin", id: "matcher" },
  });
  const start = (rewriter) =>
    lab.api.optimizer.start({
      projectId: lab.projectId,
      plan: { rewriter, budget: { usd: 0.025 } },
    });
  await expect(start(lab.provider.settings())).rejects.toThrow("--rewriter-price");
  const view = await lab.api.optimizer.finished({ id: (await start(lab.model)).optimizationId });
  expect(view).toMatchObject({ status: "budget", costUsd: expect.closeTo(0.02, 9) });
  expect(lab.requests).toHaveLength(2);
});

test("after a kill, an optimization's round is stopped, and what it spent is shown", async () => {
  const lab = await openLab(() => ({ end: "hang", stopAfter: 1 }), VAGUE);
  const { env, projectId, requests } = lab;
  await lab.close();
  const script = `import { readConfig } from "@/lib/server/config";
    import { createWhetstone } from "@/lib/server/whetstone";
    const { api } = await createWhetstone(readConfig());
    await api.optimizer.start({ projectId: "${projectId}", plan: { rewriter: { provider: "builtin", id: "" }, concurrency: 3 } });`;
  const child = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
    env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(() => expect(requests).toHaveLength(3), 60_000);
  child.kill("SIGKILL");
  await once(child, "close");

  const { api } = await openWhetstone(env);
  const [{ id }] = await api.optimizer.list({ projectId });
  const view = await api.optimizer.view({ id });
  expect(view).toMatchObject({ status: "stopped", modelCalls: 3 });
  const rounds = (await databaseOf(lab)).selectFrom("experiments").select("status");
  expect(await rounds.execute()).toEqual([{ status: "stopped" }]);
  expect(requests).toHaveLength(3);
}, 120_000);
