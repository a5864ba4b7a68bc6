import { expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const days = { type: "number", minimum: 1, maximum: 7, default: 3 };
const on = (target, properties) => ({ target, tools: [taking(properties)] });

testRule("schema-lost-constraint", {
  valid: [
    [taking({ days })],
    on("openai", { days }),
    on("ollama", { days: { ...days, description: "From 1 to 7; 3 if left out" } }),
  ],
  invalid: [
    [
      on("ollama", { days }),
      "warning: In `tide`, `minimum` on `days`, `maximum` on `days` and `default` on `days` never reach a model behind Ollama",
    ],
    [on("ollama", { days: { type: "number", maximum: 10, description: "Not 100" } }), "warning"],
    [on("ollama", { days: { type: "number", default: 3 } }), "note"],
    [
      on("llamacpp", {
        to: { type: "string", format: "email" },
        tag: { type: "string", pattern: "[a-z]+" },
        m: { type: "object", properties: { body: { type: "string", maxLength: 5000 } } },
      }),
      "`format` on `to`, `pattern` on `tag` and `maxLength` on `m.body`",
    ],
  ],
});

it("copies the limits into the description, which settles the finding", async () => {
  const input = on("ollama", { days: { ...days, description: "How far ahead" } });
  const [{ fix }] = await findingsOf("schema-lost-constraint", input);
  const { tools } = applyEdits(input.tools, fix.edits);
  expect(tools[0].inputSchema.properties.days.description).toBe(
    "How far ahead. At least 1. At most 7. Default: 3.",
  );
  expect(await findingsOf("schema-lost-constraint", { ...input, tools })).toEqual([]);
});
