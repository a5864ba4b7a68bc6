import { expect, test } from "vitest";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import { guardsStudy, modelsStudy, toolsetSizeStudy } from "@/lib/experiments/studies/plans";
import {
  differingCases,
  guardsReading,
  modelsReading,
  parallelReading,
  sizePoints,
  toolsetSizeReading,
} from "@/lib/experiments/studies/readings";
import { VAGUE_CASES, VAGUE_TOOLS } from "@/test-support/vague-tools";
import { openShop, shopSources } from "@/test-support/whetstone";

async function run({ api, projectId }, plan) {
  return api.experiments.finished({
    id: (await api.experiments.start({ projectId, plan })).experimentId,
  });
}

test("guards are added in turn, and parallel calls save a step", async () => {
  const parameters = {
    type: "object",
    properties: { city: { type: "string" } },
    required: ["city"],
  };
  const sources = shopSources(
    JSON.stringify([{ name: "get_weather", description: "Weather", parameters }]),
  );
  const expected = ["Oslo", "Lima"].map((city) => ({ tool: "get_weather", arguments: { city } }));
  const cases = Array.from({ length: 30 }, (_, at) => ({
    id: `${at}`,
    prompt: "Weather in Oslo and Lima?",
    expect: expected,
  }));
  const shop = await openShop([], { sources, cases, model: BUILTIN_MODEL });
  const view = await run(shop, guardsStudy(shop.project));
  expect(guardsReading(view)).toMatch(
    /Validation \+[1-9]\d*, Parallel [+−]\d+ and Retries \+[1-9]/,
  );
  const [parallel, oneByOne] = parallelReading(view)
    .match(/[\d.]+(?= model call)/g)
    .map(Number);
  expect(parallel).toBeLessThan(oneByOne);
});

test("finds the cliff of a model that gives up beyond ten tools, and what a shortlist wins back", async () => {
  const others = Array.from({ length: 39 }, (_, at) => ({
    name: `other_${at}`,
    description: "Other",
    parameters: { type: "object" },
  }));
  const tools = [
    { name: "get_forecast", description: "The forecast", parameters: { type: "object" } },
    ...others,
  ];
  const cases = VAGUE_CASES.slice(0, 8).map((each) => ({
    ...each,
    expect: [{ tool: "get_forecast" }],
  }));
  const shop = await openShop(
    (request) =>
      request.tools.length > 11
        ? { text: "Lost." }
        : { calls: [{ name: "get_forecast", arguments: {} }] },
    { sources: shopSources(JSON.stringify(tools)), cases },
  );
  const view = await run(shop, toolsetSizeStudy(shop.project, tools.length));
  expect(sizePoints(view).map(({ size }) => size)).toEqual([5, 8, 14, 24, 40]);
  expect(toolsetSizeReading(view)).toBe(
    "It is clearly lower from 14 tools on: 100% are right at the first try with 5 tools, 0% with all 40, and 100% with a shortlist.",
  );
});

test("sets the provider's own tool search beside the shortlist, where it has one", async () => {
  const tools = Array.from({ length: 6 }, (_, at) => ({
    name: `tool_${at}`,
    description: "A tool.",
  }));
  const cases = [{ id: "one", prompt: "Use tool 0", expect: [{ tool: "tool_0" }] }];
  const shop = await openShop(
    ({ body }) => {
      const isSearched = body.tools[0].type === "tool_search_tool_bm25_20251119";
      return isSearched ? { calls: [{ name: "tool_0" }] } : { text: "Lost." };
    },
    { sources: shopSources(JSON.stringify(tools)), cases },
  );
  const project = { ...shop.project, model: shop.provider.settings("anthropic") };
  expect(toolsetSizeReading(await run(shop, toolsetSizeStudy(project, 6)))).toMatch(
    /0% with a shortlist\. With the provider's tool search, 100% are\.$/,
  );
});

test("lists the cases on which models differ", async () => {
  const fields = { sources: shopSources(VAGUE_TOOLS), cases: VAGUE_CASES };
  const shop = await openShop(() => ({ calls: [{ name: "lookup_b", arguments: {} }] }), fields);
  const view = await run(shop, modelsStudy(shop.project, [BUILTIN_MODEL, shop.project.model]));
  expect(new Set(differingCases(view).flatMap(({ expected }) => expected))).toEqual(
    new Set(["lookup_b"]),
  );
  expect(modelsReading(view)).toBe(
    "They differ on 14 of 42 cases; both are right on 0 and wrong on 28.",
  );
});

test("says what a study lacks", () => {
  const project = newProject({ name: "Few", cases: VAGUE_CASES });
  expect(modelsStudy(project, [BUILTIN_MODEL, BUILTIN_MODEL]).lacking).toContain(
    "two different models",
  );
  expect(toolsetSizeStudy(project, 5).lacking).toContain("more than 5 tools");
});
