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
      "warning: OpenAI strict refuses optional parameters, in `tide` (`port`).",
    ],
    [on("anthropic-strict", taking({ port: text })), "without `additionalProperties: false`"],
    [
      on("openai-strict", closed({ size: { enum: ['12"'], description: '["12\\""]' } })),
      "these values of `enum`",
    ],
    // Gemini's 'Unknown name "exclusiveMinimum"', in pizza-bot-app/pizza-bot#62.
    [
      on("gemini-parameters", taking({ days: { ...positive, description: "More than 0" } })),
      "refuses `exclusiveMinimum`",
    ],
    // vercel/ai#20621
    [on("openai", taking({ depths: { type: "object", propertyNames: text } })), "`propertyNames`"],
    [
      on("ollama", referring, { ...referring, id: "wind", name: "wind" }),
      "Ollama drops `$ref`, in `tide` (`to`) and `wind` (`to`).",
    ],
  ],
});
