import { expect, it } from "vitest";
import { lint } from "@/lib/lint/lint";
import { taking, testRule } from "@/test-support/lint-rule";

const matching = (pattern, name?) => taking({ to: { type: "string", pattern } }, {}, name);
const LETTERS = "^[\\p{L} ]+$";

testRule("schema-pattern-refused", {
  valid: [
    [matching("^(?:a|b)\\d\\b$")],
    [taking({ pattern: { type: "string" } })],
    { target: "anthropic", tools: [matching(LETTERS)] },
  ],
  invalid: [
    // OpenAI's "is not a 'regex'", in langfuse/langfuse#14770.
    [
      { target: "openai-responses", tools: [matching(LETTERS), matching(LETTERS, "wind")] },
      "error: In `tide` and `wind`, `to` has a Unicode property in a `pattern`, which OpenAI Responses refuses.",
    ],
    [[matching(LETTERS)], /^warning: .*OpenAI/],
    [{ target: "openai", tools: [matching("^(?!a).+$")] }, /^warning: .*a lookaround/],
    [{ target: "anthropic-strict", tools: [matching("\\bquay")] }, /^error: .*a word boundary/],
  ],
});

it.each(["openai", "anthropic-strict"])(
  "is the only finding on its pattern for %s",
  async (target) => {
    const findings = await lint({ tools: [matching("^(?!a).+$")], sources: [], off: [], target });
    expect(findings.filter(({ message }) => message.includes("`pattern`"))).toHaveLength(1);
  },
);
