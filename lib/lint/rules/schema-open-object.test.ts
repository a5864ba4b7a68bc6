import { taking, testRule } from "@/test-support/lint-rule";

const fields = { type: "object", properties: { a: { type: "string" } } };

testRule("schema-open-object", {
  valid: [
    [taking({})],
    [taking({ at: fields })],
    [taking({ depths: { type: "object", additionalProperties: { type: "number" } } })],
  ],
  invalid: [
    [[taking({ options: { type: "object" } })], "warning: In `tide`, `options` takes any keys"],
    [
      [taking({ options: { type: "object", additionalProperties: {}, description: "Passed on" } })],
      "note",
    ],
    [[taking({ at: { type: "object", properties: { link: { type: "object" } } } })], "note"],
    [[taking({ metadata: { type: "object" } })], "note"],
    [[taking({ at: { ...fields, additionalProperties: true } })], "note"],
    [
      [taking({}, { additionalProperties: true })],
      "note: `tide` takes parameters that the schema does not list",
    ],
  ],
});
