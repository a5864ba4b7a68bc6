import { taking, testRule } from "@/test-support/lint-rule";

const text = { type: "string" };

testRule("parameter-undescribed", {
  valid: [
    [taking({ port: { ...text, description: "Such as Brest" } })],
    [taking({ unit: { enum: ["m", "ft"] } })],
    [taking({ day: { ...text, format: "date" } })],
    [{ ...taking({ port: text }), description: "Args:\n  port: The harbour" }],
    [
      taking({
        at: {
          type: "object",
          description: "With lat and lon",
          properties: { lat: text, lon: text },
        },
      }),
    ],
    [taking({ port: { anyOf: [{ ...text, description: "Harbour" }, { type: "null" }] } })],
  ],
  invalid: [
    [[taking({ q: text, port: text })], "warning: In `tide`, `q` and `port` have no description"],
    [[taking({ port_name: text })], "note: In `tide`, `port_name` has no description"],
    [
      [taking({ legs: { type: "array", items: { type: "object", properties: { date: text } } } })],
      "note: In `tide`, `legs.date`",
    ],
  ],
});
