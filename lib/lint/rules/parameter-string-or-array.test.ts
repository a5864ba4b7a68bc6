import { taking, testRule } from "@/test-support/lint-rule";

const list = { type: "array", items: { type: "string" } };

testRule("parameter-string-or-array", {
  valid: [
    [taking({ ports: list })],
    [taking({ ports: { anyOf: [list, { type: "null" }] } })],
    [taking({ ports: { anyOf: [list, { const: "all" }] } })],
  ],
  invalid: [
    [
      [taking({ ports: { anyOf: [{ type: "string" }, list] } })],
      "note: In `tide`, `ports` takes a string or an array",
    ],
    [[taking({ ports: { type: ["string", "array"] } })], "note"],
  ],
});
