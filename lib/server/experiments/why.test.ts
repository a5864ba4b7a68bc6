import { expect, test } from "vitest";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { openShop } from "@/test-support/whetstone";

const tool = (name, description, properties = {}) => ({
  name,
  description,
  inputSchema: { type: "object", properties },
});
const TOOLS = [
  tool("get_metrics", "Gets numbers. Ask it about anything to do with churn. It is fast.", {
    period: { type: "string", description: "A month." },
  }),
  tool("get_report", "Writes a report. Covers a quarter."),
  tool("send_mail", "Sends mail. Be polite."),
];
const sourcesOf = (tools) => [
  {
    kind: "files",
    id: "t",
    files: [{ path: "t.json", text: JSON.stringify(tools) }],
  },
];

/** A model with no probabilities. `decide` reads the request's text. */
async function open(decide, fields = {}) {
  const script = ({ body, results }) => {
    const name = results.length === 0 && decide(JSON.stringify([body.tools, body.messages]));
    const offered = body.tools.map((each) => each.function.name);
    const called = offered.includes(name) ? name : offered[0];
    return name ? { calls: [{ name: called }] } : { text: "I cannot" };
  };
  const shop = await openShop(script, { sources: sourcesOf(TOOLS), ...fields });
  const why = (more?) =>
    shop.api.why.explain({ projectId: shop.projectId, prompt: "Our churn?", ...more });
  return { ...shop, why };
}
const byChurn = (text) => (text.includes("with churn") ? "get_metrics" : "get_report");

test("it finds the sentence, its words and the edit, and pays for nothing twice", async () => {
  const lab = await open(byChurn);
  const found = await lab.why();
  expect(found).toMatchObject({ called: "get_metrics", measure: "choice", stopped: undefined });
  expect(found.causes).toMatchObject([
    {
      tool: "get_metrics",
      text: "Ask it about anything to do with churn.",
      effect: 1,
      without: "get_report",
      words: { text: "with churn." },
    },
  ]);
  expect(found.flip).toMatchObject({
    called: "get_report",
    edits: [{ kind: "describe", toolId: "get_metrics", text: "Gets numbers. It is fast." }],
  });
  expect(found.modelCalls).toBe(lab.provider.requests.length);
  expect(found.modelCalls).toBeLessThanOrEqual(20);
  expect(await lab.why()).toMatchObject({ causes: found.causes, modelCalls: 0 });
  const { projectId } = lab;
  const edited = await lab.api.why.choose({ projectId, prompt: "Churn?", edits: found.flip.edits });
  expect(edited.called).toBe("get_report");
});

test.each([
  ["a parameter's description", "A month", { tool: "get_metrics", parameter: "period" }],
  ["a third tool's description", "Be polite", { tool: "send_mail" }],
  ["the system prompt", "Prefer numbers", { tool: null }],
])("it finds a cause in %s", async (_, words, place) => {
  const lab = await open((text) => (text.includes(words) ? "get_metrics" : "get_report"), {
    system: "Be brief. Prefer numbers.",
  });
  const { causes, flip } = await lab.why();
  expect(causes.filter(({ kind }) => kind === "sentence")).toMatchObject([
    { ...place, text: `${words}.` },
  ]);
  expect(flip.edits[0].text).not.toContain(words);
});

test("two sentences of which either is enough are found together", async () => {
  const lab = await open((text) =>
    /Gets numbers|is fast/.test(text) ? "get_metrics" : "get_report",
  );
  const { causes, flip } = await lab.why();
  expect(causes).toMatchObject([
    { text: "Gets numbers.", isJoint: true },
    { text: "It is fast.", isJoint: true },
  ]);
  expect(flip.edits[0].text).toBe("Ask it about anything to do with churn.");
});

test("it explains why no tool was called, and says when the model is unsteady", async () => {
  const lab = await open((text) => !text.includes("Covers a quarter") && "get_report");
  expect(await lab.why({ expected: "get_report" })).toMatchObject({
    called: null,
    flip: { called: "get_report" },
    isUnsteady: undefined,
  });
  let asked = 0;
  const fickle = await open(() => (asked++ === 0 ? "get_metrics" : "get_report"));
  expect((await fickle.why()).isUnsteady).toBe(true);
});

test("a budget stops it with what it has, and it goes on from there", async () => {
  const lab = await open(byChurn);
  const some = await lab.why({ budget: { modelCalls: 3 } });
  expect([some.stopped.by, some.causes.length, lab.provider.requests.length]).toEqual([
    "budget",
    1,
    3,
  ]);
  expect(await lab.why()).toMatchObject({ cached: 3, stopped: undefined });
  await expect(lab.why({ expected: "get_reprot" })).rejects.toThrow("Did you mean get_report");
});

test("a step of a run is explained with the conversation before it", async () => {
  const lab = await open(byChurn);
  const { runId } = await lab.ask("Our churn?");
  expect((await lab.why({ runId, step: 1 })).called).toBe("get_metrics");
  expect((await lab.why({ runId, step: 2 })).called).toBeNull();
  await expect(lab.why({ runId, step: 3 })).rejects.toThrow("no step 3");
});

test("the matcher's figures are called scores, and cost no calls", async () => {
  const lab = await open(byChurn, { model: BUILTIN_MODEL });
  const { measure, causes, modelCalls } = await lab.why();
  expect([measure, causes[0].words.text, modelCalls]).toEqual(["score", "with churn.", 0]);
});
