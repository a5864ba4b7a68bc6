import { expect, test } from "vitest";
import { specOf } from "@/test-support/ask-matcher";
import { resultFields } from "./result-fields";

const CASES = [{ expect: [{ tool: "get_plan", arguments: { id: 7 } }] }];

function toolboxOf(kind, calls = []) {
  return {
    handlerOf: () => ({ kind, effect: "read" }),
    async execute(_tool, input) {
      calls.push(input);
      return { ok: true, value: { data: [{ seats: 3, renewsOn: "May", "ana@example.com": 1 }] } };
    },
  };
}

test("takes the names of fields from a sample, and no data", async () => {
  const calls = [];
  expect(await resultFields(specOf("get_plan"), CASES, toolboxOf("code", calls))).toEqual([
    "seats",
    "renewsOn",
  ]);
  expect(calls).toEqual([{ id: 7 }]);
});

test.each([
  ["http", {}],
  ["mcp", {}],
  ["mock", {}],
  ["code", { usesFetch: true }],
  ["code", { settings: { effect: "write" } }],
  ["code", { outputSchema: { type: "object", properties: { tier: {} } } }],
])("never runs a %s tool with %j", async (kind, more) => {
  const calls = [];
  const fields = await resultFields(
    { ...specOf("get_plan"), ...more },
    CASES,
    toolboxOf(kind, calls),
  );
  expect([fields, calls]).toEqual([more.outputSchema ? ["tier"] : [], []]);
});
