import { expect, test } from "vitest";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { openShop, shopSources } from "@/test-support/whetstone";

const parameters = {
  type: "object",
  properties: { city: { type: "string" }, days: { type: "integer" } },
};
const sources = shopSources(
  JSON.stringify([
    { name: "get_weather", description: "Gives the weather in a city now", parameters },
    { name: "get_forecast", description: "Gives the weather in a city for days ahead", parameters },
  ]),
);
const cases = [{ id: "1", prompt: "Will it snow in Oslo?", expect: [{ tool: "get_forecast" }] }];

async function open(replies: string[]) {
  const shop = await openShop(
    replies.map((text) => ({ text })),
    { sources, cases },
  );
  const draft = (batch, model = shop.provider.settings()) =>
    shop.api.cases.draft({ projectId: shop.projectId, model, count: 9, batch });
  return { ...shop, draft };
}

test("keeps only arguments that fit the tool and that the question states", async () => {
  const lines = [
    {
      message: "Is it raining in Lima, as of 2 minutes ago?",
      arguments: { city: "Lima", days: "2", unit: "minutes" },
    },
    { message: "How warm is it outside?", arguments: { city: "Rome" } },
    { message: "Call get_weather for Cairo" },
    { message: "will it snow in Oslo" },
  ];
  const { draft, projects, projectId } = await open([
    `Here you go:\n${lines.map((each) => JSON.stringify(each)).join("\n")}\n{"message": "Cut o`,
  ]);
  const { kind, cases: drafts, batches } = await draft(0);
  expect([kind, batches]).toEqual(["ordinary", 3]);
  expect(drafts.map(({ id: _, ...rest }) => rest)).toEqual([
    {
      prompt: lines[0].message,
      expect: [{ tool: "get_weather", arguments: { city: "Lima" } }],
      labelledBy: "model",
    },
    { prompt: lines[1].message, expect: [{ tool: "get_weather" }], labelledBy: "model" },
  ]);
  expect((await projects.require(projectId)).cases).toEqual(cases);
});

test("drafts near misses and questions that no tool fits, from a plain list too", async () => {
  const { draft, provider } = await open([
    'Sure:\n1. "Is the storm here yet?"',
    "- Why is the sky blue?",
  ]);
  expect(await draft(1)).toMatchObject({
    kind: "near-miss",
    cases: [
      {
        prompt: "Is the storm here yet?",
        expect: [{ tool: "get_weather" }],
        forbidden: ["get_forecast"],
      },
    ],
  });
  expect(provider.requests[0].prompt).toContain("days ahead");
  expect(await draft(2)).toMatchObject({
    kind: "no-tool",
    cases: [{ prompt: "Why is the sky blue?", expect: [] }],
  });
});

test("says that the matcher cannot draft", async () => {
  await expect((await open([])).draft(0, BUILTIN_MODEL)).rejects.toThrow("Drafting needs an LLM");
});
