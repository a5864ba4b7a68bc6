import { taking, testRule } from "@/test-support/lint-rule";

testRule("schema-undefined-required", {
  valid: [
    [taking({ a: {} }, { required: ["a"] })],
    [taking({ a: {}, b: {} }, { anyOf: [{ required: ["a"] }, { required: ["b"] }] })],
    [taking({}, { required: ["a"], allOf: [{ properties: { a: {} } }] })],
    [taking({ m: { type: "object", additionalProperties: { type: "number" }, required: ["x"] } })],
  ],
  invalid: [
    [
      [taking({ port_id: {} }, { required: ["portId"] })],
      "error: `tide` requires `portId`, but does not define it",
    ],
    [[taking({}, { required: ["constructor"] })], "`constructor`"],
    [
      [taking({ legs: { type: "array", items: { properties: {}, required: ["to"] } } })],
      "`legs.to`",
    ],
  ],
});
