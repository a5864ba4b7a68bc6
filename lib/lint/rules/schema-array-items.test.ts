import { taking, testRule } from "@/test-support/lint-rule";

testRule("schema-array-items", {
  valid: [
    [taking({ ids: { type: "array", items: { type: "string" } } })],
    [taking({ at: { type: "array", prefixItems: [{}] } })],
  ],
  invalid: [
    [[taking({ ids: { type: "array" } })], "error: In `tide`, `ids` is an array without `items`"],
    [[taking({ grid: { type: "array", items: { type: "array" } } })], "`grid`"],
    [[taking({ ids: { type: ["array", "null"] } })], "`ids`"],
  ],
});
