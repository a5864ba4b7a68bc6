import { taking, testRule } from "@/test-support/lint-rule";

const two = [{ type: "number" }, { type: "number" }];

testRule("schema-tuple", {
  valid: [[taking({ pos: { type: "array", items: two[0], minItems: 2, maxItems: 2 } })]],
  invalid: [
    [
      [taking({ pos: { type: "array", prefixItems: two } })],
      "warning: In `tide`, `pos` is a tuple",
    ],
    [[taking({ pos: { type: "array", items: two } })], "warning"],
  ],
});
