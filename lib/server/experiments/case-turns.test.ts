import { expect, test } from "vitest";
import { readVerdict } from "@/lib/experiments/grading/rubric";
import { openShop } from "@/test-support/whetstone";

/** Echoes a question that starts with "Say", and passes an answer that holds "sorry" when it judges. */
function model({ body }) {
  const { role, content } = body.messages.at(-1);
  if (content.includes("<rubric>")) {
    if (content.includes("Mumble")) return { text: "It depends." };
    return {
      text: /<answer>\n.*sorry/.test(content) ? "It apologises.\nPASS" : "No apology.\nFAIL",
    };
  }
  if (role === "tool") return { text: `It said ${content}` };
  if (!content.startsWith("Say")) return { text: "I am sorry." };
  return { calls: [{ name: "echo", arguments: { text: content.slice(4) } }] };
}

async function run(given, { hasJudge = true, ...settings } = {}) {
  const shop = await openShop(model);
  const { api, projectId } = shop;
  const files = [{ path: "cases.json", text: JSON.stringify(given) }];
  const { cases } = await api.cases.read({ projectId, files });
  const { revision, project } = await api.projects.get({ id: projectId });
  const judge = hasJudge ? { ...project.model, id: "judge" } : undefined;
  await api.projects.save({ id: projectId, revision, project: { ...project, cases, judge } });
  const variant = { id: "a", name: "A", edits: [] };
  const arms = [{ label: "A", variant, model: project.model, guards: project.guards, faults: [] }];
  const plan = { name: "T", arms, ...settings };
  const estimate = await api.experiments.estimate({ projectId, plan });
  const { experimentId: id } = await api.experiments.start({ projectId, plan });
  const view = await api.experiments.finished({ id });
  const trials = await api.experiments.trials({ id });
  return { ...shop, estimate, view, trials, grades: trials.map(({ grade }) => grade) };
}

const saying = (text, wanted = text) => ({
  prompt: `Say ${text}`,
  expect: [{ tool: "echo", arguments: { text: wanted } }],
});
const HELLO = { prompt: "Hello", expect: [] };

test("each turn goes on from the model's own replies, and the first to fail ends the case", async () => {
  const { api, projectId, grades, trials, provider } = await run(
    [
      {
        turns: [
          HELLO,
          saying("one", { $contains: "ON" }),
          { ...saying("two"), results: { echo: "2" }, answer: "said 2" },
        ],
      },
      { turns: [saying("three"), saying("four", { $oneOf: ["4", "IV"] }), saying("never")] },
    ],
    { concurrency: 1 },
  );
  expect(grades).toMatchObject([
    { firstTry: true, recovered: true, turns: 3, steps: 5 },
    {
      failure: "wrong-values",
      reason: 'Turn 2: Called `echo`, but `text` was `"four"`, and should be `"4"` or `"IV"`.',
      turns: 2,
    },
  ]);
  const last = provider.requests.findLast(({ text }) => text.includes("Say two"));
  expect(
    last.body.messages
      .filter(({ role }) => role !== "system")
      .map(({ role }) => role[0])
      .join(""),
  ).toBe("uauatauat");
  expect(provider.requests.some(({ text }) => text.includes("never"))).toBe(false);
  expect(await api.runs.conversation({ runId: trials[0].runId })).toHaveLength(3);
  const discarded = await api.insights.log({ projectId, origin: "discarded" });
  expect(discarded.calls).toEqual([]);
});

const APOLOGY = { ...HELLO, rubric: "Apologises" };
const RUBRICS = [APOLOGY, { ...saying("one"), rubric: "Apologises" }];

test("the judge's calls are in the estimate and the spending, and its verdicts are marked", async () => {
  const { estimate, view, grades } = await run([
    ...RUBRICS,
    { ...saying("a", "b"), rubric: "Any" },
  ]);
  expect(grades).toMatchObject([
    { recovered: true, judged: { by: expect.stringContaining("judge"), reason: "It apologises." } },
    { firstTry: true, recovered: false, failure: "missed-rubric" },
    { failure: "wrong-values" },
  ]);
  expect([estimate.modelCalls.likely, view.progress.modelCalls]).toEqual([8, 7]);
  expect(view.results.arms[0].judgedBy).toContain("judge");
});

test.each([
  ["with no judge", RUBRICS, { hasJudge: false }, { unmeasured: 2 }],
  [
    "when no tool runs",
    [...RUBRICS, { turns: [saying("a"), HELLO] }],
    { firstStep: true },
    { passed: 1, unmeasured: 2 },
  ],
  ["when the judge gives no verdict", [{ ...HELLO, rubric: "Mumble" }], {}, { outage: 1 }],
  [
    "when the budget has no room for the judge",
    [APOLOGY],
    { budget: { modelCalls: 1 } },
    { "not-run": 1 },
  ],
])("what is not checked does not pass %s", async (_, cases, settings, counts) => {
  const { view } = await run(cases, settings);
  expect(view.results.arms[0].cases).toMatchObject({ passed: 0, failed: 0, ...counts });
});

test.each([
  ["It does not fail to apologise.\n\n**PASS**", true],
  ["FAIL. It would pass with an apology.", false],
  ["It is polite. Verdict: PASS", true],
  ["Reason: none.\nVerdict: fail", false],
  ["PASS\nFAIL", undefined],
  ["I must end with PASS or FAIL.", undefined],
  ["It does not pass.", undefined],
])("the verdict of %j", (reply, hasPassed) => {
  expect(readVerdict(reply)?.hasPassed).toBe(hasPassed);
});
