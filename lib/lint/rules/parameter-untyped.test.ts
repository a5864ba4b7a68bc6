import { taking, testRule } from "@/test-support/lint-rule";

testRule("parameter-untyped", {
  valid: [
    [taking({ a: { type: "string" } })],
    [taking({ a: { enum: [1] } })],
    [taking({ a: { $ref: "#/$defs/A" } }, { $defs: { A: { type: "number" } } })],
    [taking({ a: { anyOf: [{ type: "string" }, { type: "null" }] } })],
  ],
  invalid: [
    [[taking({ a: {}, b: true })], "warning: In `tide`, `a` and `b` take values of any type"],
    [[taking({ a: { type: "array", items: {} } })], "note"],
    [[taking({ value: {} })], "note"],
    [[taking({ a: { description: "Any JSON" } })], "note"],
  ],
});
