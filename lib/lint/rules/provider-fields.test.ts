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
      "note: `tide` and `wind` are written with input examples, which OpenAI does not take.",
    ],
    [
      [tide({ otherFields: { allowed_callers: [] } })],
      "`allowed_callers`, which Whetstone does not send",
    ],
    [
      [tide({ deferLoading: true, cacheControl })],
      /^error: .*a cache mark, which Anthropic refuses/,
    ],
    [
      { target: "openai-responses", tools: [tide({})] },
      /^note: `tide` is written with no `strict`/,
    ],
  ],
});
