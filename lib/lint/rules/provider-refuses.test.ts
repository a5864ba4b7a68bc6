import { taking, testRule } from "@/test-support/lint-rule";

const many = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const recursive = taking({ next: { $ref: "#" } });
const record = taking({ depths: { type: "object", additionalProperties: { type: "number" } } });

testRule("provider-refuses", {
  valid: [
    [recursive],
    { target: "openai", tools: [recursive] },
    { target: "openai", tools: many(128) },
    { target: "anthropic-strict", tools: many(20) },
    // These belong to other rules.
    {
      target: "openai",
      tools: [taking({ pos: { type: "array", prefixItems: [{ type: "number" }] } })],
    },
    {
      target: "anthropic",
      tools: [taking({}, { anyOf: [{ properties: { a: {} } }, { properties: { b: {} } }] })],
    },
    {
      target: "openai",
      tools: ["twin", { id: "twin~2", name: "twin", description: "y".repeat(1025) }],
    },
  ],
  invalid: [
    [
      { target: "gemini-parameters", tools: [recursive] },
      /error: `tide` for Gemini parameters: .*recursive/,
    ],
    [{ target: "openai-strict", tools: [record] }, /warning: .*`depths`.*key and value pairs/],
    [{ target: "openai", tools: many(129) }, /error: .*128/],
    [{ target: "gemini", tools: many(513) }, /error: .*512/],
    [{ target: "anthropic-strict", tools: many(21) }, /error: .*21 of 20/],
  ],
});
