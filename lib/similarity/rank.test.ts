import { describe, expect, test } from "vitest";
import type { ToolSpec } from "@/lib/domain/tool";
import { specOf } from "@/test-support/ask-matcher";
import { noDatasets } from "@/test-support/datasets";
import { inHalf, metaToolQuestions, pooledBfcl, recallAt10 } from "@/test-support/tool-choice";
import { createRanker } from "./rank";

const best = (tools: ToolSpec[], query: string) => createRanker(tools)(query)[0]?.tool.name;

const tools = [
  specOf("alpha", "Does something"),
  specOf("airqualityreport", "For any zip code"),
  specOf("delete_photo"),
  specOf("beta", "Lists unpaid invoices"),
  specOf("gamma", "", { properties: { description: { enum: ["vegan", "halal"] } } }),
];

test.each([
  ["an inflection", "is this invoice paid?", "beta"],
  ["a typo", "show invoces", "beta"],
  ["a run-together name", "how is the air quality?", "airqualityreport"],
  ["synonyms", "remove that picture", "delete_photo"],
  ["an enum's value", "something vegan", "gamma"],
])("matches by %s", (_, query, name) => expect(best(tools, query)).toBe(name));

test("ranks every tool, in the list's order where nothing matches", () => {
  expect(createRanker(tools)("constructor").map(({ tool }) => tool)).toEqual(tools);
  expect(createRanker([])("anything")).toEqual([]);
});

test.each([
  "Looks up an account. Do not use for refunds.",
  "Looks up an account, not refunds",
  "Looks up an account; never use it for a refund",
  "Looks up an account. For refunds, use give_back.",
  "Looks up an account. Refunds go to the other tool instead.",
])("is not drawn by what is ruled out: %s", (description) => {
  const [ranked] = createRanker([specOf("first", description)])("refund");
  expect(ranked?.score).toBeLessThan(0);
  expect(best([specOf("other"), specOf("first", description)], "my account")).toBe("first");
});

test.each([
  "Use real-time quotes for a refund",
  "Says whether or not a refund is due",
  "If the parcel does not arrive, use this for a refund",
  "Use first_tool for a refund",
])("is drawn by what only looks ruled out: %s", (description) => {
  expect(best([specOf("other"), specOf("first_tool", description)], "refund")).toBe("first_tool");
});

describe.skipIf(noDatasets)("recall at 10 on held-out questions", () => {
  test("BFCL, all tools pooled", async () => {
    expect(await recallAt10(inHalf(pooledBfcl(), "held-out"))).toBeGreaterThanOrEqual(0.93);
  });
  test("MetaTool", async () => {
    expect(await recallAt10(inHalf(metaToolQuestions(), "held-out"))).toBeGreaterThanOrEqual(0.7);
  });
});
