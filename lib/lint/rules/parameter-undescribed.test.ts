import { taking, testRule } from "@/test-support/lint-rule";

const text = { type: "string" };
const number = { type: "number" };

testRule("parameter-undescribed", {
  valid: [
    [taking({ status: { ...text, description: "Such as rising" } })],
    [taking({ type: { enum: ["m", "ft"] } })],
    [taking({ date: { ...text, format: "date" } })],
    [{ ...taking({ status: text }), description: "Args:\n  status: As listed" }],
    [taking({ at: { type: "object", description: "With a date", properties: { date: text } } })],
    [taking({ mode: { anyOf: [{ ...text, description: "How" }, { type: "null" }] } })],
    [taking({ path: text, project_id: text, id: text, query: text, title: text })],
    [taking({ timeout_ms: number, limit: number, x: number })],
    [{ ...taking({ timeout: number }), description: "Waits some seconds" }],
    [{ ...taking({ since: text }), inputExamples: [{ since: "2025-01-31" }] }],
  ],
  invalid: [
    [
      [taking({ since: text, end_date: text, port: text })],
      "warning: In `tide`, `since` and `end_date` have no description, so a model must guess the format",
    ],
    [[taking({ order_status: text })], /warning: .* guess the values/],
    [[taking({ timeout: number })], /warning: .* guess the unit/],
    [[taking({ mode: { ...text, default: "fast" } })], "note"],
    [[taking({ k: number })], /note: .* guess the meaning/],
    [
      [taking({ legs: { type: "array", items: { type: "object", properties: { date: text } } } })],
      "note: In `tide`, `legs.date`",
    ],
  ],
});
