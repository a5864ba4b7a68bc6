import { spec, taking, testRule } from "@/test-support/lint-rule";

const rooted = (inputSchema, rest = {}) => [spec({ name: "tide", inputSchema, ...rest })];
const named = { $ref: "#/definitions/tide", definitions: { tide: { type: "object" } } };

testRule("schema-root-type", {
  valid: [[taking({ a: { allOf: [{}] } })], rooted({ anyOf: [{}, {}] })],
  invalid: [
    [
      rooted({ properties: {} }),
      'warning: `tide` is written with a schema whose root lacks `"type": "object"`',
    ],
    [rooted({ type: "object", allOf: [{}] }), "is an `allOf`"],
    [rooted({ type: "object" }, { writtenSchema: named }), "is only a `$ref`"],
  ],
});
