import { expect, test } from "vitest";
import { recountMocks } from "@/lib/store/database/recount-mocks";
import { databaseOf, openShop, shopSources } from "@/test-support/whetstone";

const TOOLS = `import { tool } from "ai";
import { z } from "zod";
import Redis from "ioredis";
export const works = tool({ description: "A tool", inputSchema: z.object({}), execute: async () => "in stock" });
export const throws = tool({ description: "A tool", inputSchema: z.object({}), execute: async () => { throw new Error("Down"); } });
export const unloaded = tool({ description: "A tool", inputSchema: z.object({}), execute: async () => new Redis().get("stock") });
export const fetches = tool({ description: "A tool", inputSchema: z.object({}), execute: async () => (await fetch("https://stock.example")).text() });
export const calls_unloaded = tool({ description: "A tool", inputSchema: z.object({}), execute: async (_, { callTool }) => callTool("unloaded", {}) });
export const no_handler = tool({ description: "A tool", inputSchema: z.object({}) });
`;
const OWN_MOCK = { handler: { kind: "mock", byArguments: [], result: "in stock" } };

/** One case, in which the model calls these tools at once and repeats their results. */
async function evaluate(names, toolSettings = {}, answer?) {
  const calls = names.map((name) => ({ name }));
  const shop = await openShop(
    ({ results }) => (results.length > 0 ? { text: results.join() } : { calls }),
    {
      sources: shopSources(TOOLS),
      toolSettings,
      cases: [{ id: "c", prompt: "Stock?", expect: names.map((tool) => ({ tool })), answer }],
    },
  );
  const { model, guards, variants } = shop.project;
  const arms = [{ label: "Only", variant: variants[0], model, guards, faults: [] }];
  const { experimentId } = await shop.api.experiments.start({
    projectId: shop.projectId,
    plan: { name: "Test", arms },
  });
  return { ...shop, view: await shop.api.experiments.finished({ id: experimentId }) };
}

// biome-ignore format: a table
test.each([
  ["a handler that works", ["works"], {}, "passed", 0],
  ["a handler that throws", ["throws"], {}, "failed", 0],
  ["a tool that never had a handler", ["no_handler"], {}, "passed", 1],
  ["the user's own mock", ["unloaded"], { unloaded: OWN_MOCK }, "passed", 1],
  ["a missing import", ["unloaded"], {}, "unmeasured", 1],
  ["a host that is not allowed", ["fetches"], {}, "unmeasured", 1],
  ["a manual tool", ["works"], { works: { handler: { kind: "manual" } } }, "unmeasured", 1],
  ["a nested call with a missing import", ["calls_unloaded"], {}, "unmeasured", 1],
  ["a fallback to a mock", ["throws"], { throws: { fallback: { tool: "no_handler" } } }, "unmeasured", 1],
  ["a fallback to a real handler", ["throws"], { throws: { fallback: { tool: "works" } } }, "passed", 0],
  ["a handler that throws beside a stand-in", ["unloaded", "throws"], {}, "failed", 1],
])("%s", async (_, names, settings, outcome, mocked) => {
  const { view, api, projectId } = await evaluate(names, settings);
  expect(view.results.cases[0].arms[0].outcome).toBe(outcome);
  expect(view.results.arms[0].mocked).toBe(mocked);
  expect(view.results.arms[0].recovered?.rate === 1).toBe(outcome === "passed");
  expect((await api.insights.read({ projectId, origin: "experiment" })).insights.totals.mocked).toBe(mocked);
});

test.each([
  [undefined, { recovered: true }],
  [["in stock"], { failure: "wrong-answer", reason: "The answer does not say it." }],
])("a grade stored with no regard to a stand-in is put right (answer %j)", async (answer, old) => {
  const lab = await evaluate(["unloaded"], {}, answer);
  expect(lab.view.results.cases[0].arms[0].outcome).toBe("unmeasured");
  const [{ grade }] = await lab.api.experiments.trials({ id: lab.view.id });
  const db = await databaseOf(lab);
  const stored = JSON.stringify({ ...grade, mocked: undefined, standIns: undefined, ...old });
  await db.updateTable("trials").set({ grade: stored }).execute();
  await db.transaction().execute(recountMocks);
  expect((await lab.api.experiments.view({ id: lab.view.id })).results).toEqual(lab.view.results);
});
