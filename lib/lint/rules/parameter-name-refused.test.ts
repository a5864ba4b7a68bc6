import { taking, testRule } from "@/test-support/lint-rule";

const odata = taking({ $filter: {}, "ids[]": {}, "page.size": {} });

testRule("parameter-name-refused", {
  valid: [[taking({ "page.size": {}, "x-id": {} })], { target: "openai", tools: [odata] }],
  invalid: [
    // Anthropic's error: "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'".
    [[odata], "warning: In `tide`, `$filter` and `ids[]` have a name that Anthropic refuses."],
    [{ target: "anthropic", tools: [taking({ ["n".repeat(65)]: {} })] }, /^error/],
    [{ target: "gemini-parameters", tools: [odata] }, "`page.size`"],
  ],
});
