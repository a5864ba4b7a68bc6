import { taking, testRule } from "@/test-support/lint-rule";

const text = { type: "string" };
const closed = (properties, name?) =>
  taking(properties, { required: Object.keys(properties), additionalProperties: false }, name);
const on = (target, ...tools) => ({ target, tools });
const referring = taking({ to: { $ref: "#/$defs/port" } }, { $defs: { port: text } });
const positive = { type: "number", exclusiveMinimum: 0 };

testRule("schema-unsupported-keyword", {
  valid: [
    [referring],
    on("gemini", referring, taking({ kind: { const: "a" } }, {}, "wind")),
    on("openai-strict", closed({ port: text })),
    on("anthropic-strict", { ...taking({ port: text }), zod: 4 }),
    // Until the description states it, `schema-lost-constraint` reports this.
    on("gemini-parameters", taking({ days: positive })),
  ],
  invalid: [
    [
      on("openai", { ...taking({ port: text }, { additionalProperties: false }), strict: true }),
      "warning: In `tide`, `port` has no entry in `required`, which OpenAI strict refuses.",
    ],
    [on("anthropic-strict", taking({ port: text })), "no `additionalProperties: false`"],
    [
      on("openai-strict", closed({ size: { enum: ['12"'], description: '["12\\""]' } })),
      "a value of `enum`",
    ],
    // Gemini's 'Unknown name "exclusiveMinimum"', in pizza-bot-app/pizza-bot#62.
    [
      on("gemini-parameters", taking({ days: { ...positive, description: "More than 0" } })),
      "`exclusiveMinimum`, which Gemini parameters refuses",
    ],
    // vercel/ai#20621
    [on("openai", taking({ depths: { type: "object", propertyNames: text } })), "`propertyNames`"],
    [
      on("ollama", referring, { ...referring, id: "wind", name: "wind" }),
      "In `tide` and `wind`, `to` has `$ref`, which Ollama drops.",
    ],
  ],
});
