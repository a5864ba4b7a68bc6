import { expect, onTestFinished, test, vi } from "vitest";
import { openShop } from "@/test-support/whetstone";

const CASES = ["One", "Two", "Three"].map((id) => ({
  id,
  prompt: id,
  expect: [{ tool: "count_visit" }],
}));
const usage = { input: 1000, output: 10 };
const counting = ({ results }) =>
  results.length > 0 ? { text: "Counted", usage } : { calls: [{ name: "count_visit" }], usage };

async function openLab(script = counting, cases = CASES) {
  const shop = await openShop(script, { cases });
  const { guards, variants } = shop.project;
  const model = { ...shop.project.model, price: { input: 1, output: 1 } };
  const arm = { label: "A", variant: variants[0], model, guards, faults: [] };
  /** The experiment, and how many requests reached the provider. */
  async function run(plan = {}, projectId = shop.projectId) {
    const before = shop.provider.requests.length;
    const { experimentId: id } = await shop.api.experiments.start({
      projectId,
      plan: { name: "Test", arms: [arm], ...plan },
    });
    const view = await shop.api.experiments.finished({ id });
    return { ...view, sent: shop.provider.requests.length - before };
  }
  return { ...shop, arm, run };
}

test("an unchanged request is answered from the cache, visibly, and counts as no cost or latency", async () => {
  const lab = await openLab();
  const first = await lab.run();
  expect([first.sent, first.results.arms[0].cached]).toEqual([6, undefined]);
  expect(first.results.arms[0].costUsd).toBeGreaterThan(0);

  const { id, sent, status, progress, results } = await lab.run({ budget: { modelCalls: 0 } });
  expect([sent, status, progress.modelCalls]).toEqual([0, "completed", 0]);
  expect(results.arms[0]).toMatchObject({
    cached: 6,
    cases: { passed: 3 },
    latencyMs: undefined,
    costUsd: undefined,
  });
  const [{ runId }] = await lab.api.experiments.trials({ id });
  const [{ events }] = await lab.runs.conversation(runId);
  expect(events.filter(({ kind }) => kind === "cached-answer")).toHaveLength(2);
  expect(events.filter(({ type }) => type === "step-request")).toHaveLength(2);
});

test("repeats, copies of a case or an arm, and a person's own run always ask the model", async () => {
  const lab = await openLab(counting, [...CASES, { ...CASES[0], id: "again" }]);
  const sent = async (plan?) => (await lab.run({ firstStep: true, ...plan })).sent;
  expect(await sent()).toBe(4);
  expect(await sent()).toBe(1);
  expect(await sent({ repeats: 3 })).toBe(1 + 8);
  expect(await sent({ arms: [lab.arm, { ...lab.arm, label: "B" }] })).toBe(1 + 4);
  expect(await sent({ cache: false })).toBe(4);
  const before = lab.provider.requests.length;
  await lab.ask("One");
  expect(lab.provider.requests.length - before).toBe(2);
});

test("another setting, project or day, and clearing the cache, ask again", async () => {
  const lab = await openLab();
  const sent = async (model = {}, projectId?) =>
    (
      await lab.run(
        { firstStep: true, arms: [{ ...lab.arm, model: { ...lab.arm.model, ...model } }] },
        projectId,
      )
    ).sent;
  expect([await sent(), await sent({ timeoutMs: 9_000 })]).toEqual([3, 0]);
  expect([await sent({ temperature: 0.5 }), await sent({ id: "other" })]).toEqual([3, 3]);
  const other = await lab.projects.create(lab.project);
  expect(await sent({}, other.id)).toBe(3);
  await lab.api.experiments.clearCache({ projectId: lab.projectId });
  expect([await sent(), await sent({}, other.id)]).toEqual([3, 0]);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 4 * 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect(await sent()).toBe(3);

  await lab.projects.remove(lab.projectId);
  const left = await lab.db.selectFrom("answers").select("project_id").distinct().execute();
  expect(left).toEqual([{ project_id: other.id }]);
});

test("errors and cut replies are not kept", async () => {
  const replies = { One: { status: 400 }, Two: { text: "Cu", finish: "length" }, Three: {} };
  const lab = await openLab(({ prompt }) => ({ text: "No", ...replies[prompt] }));
  await lab.run();
  expect((await lab.run()).sent).toBe(2);
});

test("two arms that make the same request pay for it once", async () => {
  const lab = await openLab();
  const guards = { ...lab.arm.guards, limits: { ...lab.arm.guards.limits, steps: 7 } };
  const { sent, results } = await lab.run({ arms: [lab.arm, { ...lab.arm, guards }] });
  expect([sent, results.arms.map(({ cases }) => cases.passed)]).toEqual([6, [3, 3]]);
});
