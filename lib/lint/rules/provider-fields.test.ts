import { taking, testRule } from "@/test-support/lint-rule";

const tide = (fields, name = "tide") => ({ ...taking({ port: {} }, {}, name), ...fields });
const examples = { inputExamples: [{ port: "Oban" }] };
const cacheControl = { type: "ephemeral" };

testRule("provider-fields", {
  valid: [
    [tide({ ...examples, deferLoading: true })],
    { target: "anthropic", tools: [tide({ ...examples, cacheControl })] },
    { target: "openai-responses", tools: [tide({ strict: false, deferLoading: true })] },
  ],
  invalid: [
    [
      { target: "openai", tools: [tide(examples), tide(examples, "wind")] },
      /^note: OpenAI has no field for input examples.*`tide` and `wind`/,
    ],
    [[tide({ otherFields: { allowed_callers: [] } })], "does not send `allowed_callers`"],
    [[tide({ deferLoading: true, cacheControl })], /^error: Anthropic refuses a cache mark/],
    [{ target: "openai-responses", tools: [tide({})] }, /^note: Where `strict` is not stated/],
  ],
});
