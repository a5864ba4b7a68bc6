import { taking, testRule } from "@/test-support/lint-rule";

const branches = [
  { type: "object", properties: { op: { const: "in" } } },
  { type: "object", properties: { op: { const: "out" }, berth: {} } },
];

testRule("schema-root-union", {
  valid: [[taking({ request: { oneOf: branches } })], [taking({}, { allOf: branches })]],
  invalid: [
    [
      [{ name: "dock", inputSchema: { oneOf: branches } }],
      "error: The input of `dock` is a union at its root",
    ],
    [[taking({}, { anyOf: branches })], "error"],
    [[taking({ a: {}, b: {} }, { anyOf: [{ required: ["a"] }, { required: ["b"] }] })], "warning"],
  ],
});
