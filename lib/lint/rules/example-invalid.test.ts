import { expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const showing = (...inputExamples) => [{ ...taking({ days: { type: "integer" } }), inputExamples }];

testRule("example-invalid", {
  valid: [showing(), showing({}, { days: 3 })],
  invalid: [
    [showing({ days: 3 }, { days: "three" }), /^warning: Example 2 of `tide` fails .*days/],
    [{ target: "anthropic", tools: showing({ days: 1.5 }) }, /^error/],
  ],
});

it("removes only the examples that fail", async () => {
  const tools = showing({ days: "three" }, { days: 3 });
  const [{ fix }] = await findingsOf("example-invalid", tools);
  expect(applyEdits(tools, fix.edits).tools[0].inputExamples).toEqual([{ days: 3 }]);
});
