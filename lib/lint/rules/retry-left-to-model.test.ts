import { testRule, withCode } from "@/test-support/lint-rule";

const handler = (body) =>
  withCode(
    ["tide"],
    `const tide = tool({ inputSchema: z.object({}), execute: async () => { ${body} } });`,
  );

testRule("retry-left-to-model", {
  valid: [
    ["a: Retry a failed workflow run"],
    ["a: Has error handling and retry logic."],
    ["a: If it fails, do not retry."],
    ["a: If the search fails, try again with fewer words."],
    ["a: On a rate limit it will retry automatically."],
    handler('return "Invalid id. Please try again.";'),
    handler('console.log("Failed, will retry");'),
  ],
  invalid: [
    [
      ["a: Gets tides. If it fails with 429, call it again."],
      'warning: The description of `a` leaves retrying to the model: "If it fails with 429',
    ],
    [["a: May time out; just retry."], "warning"],
    [
      handler(
        'try { return await load(); } catch { return { error: "Rate limited, please try again later" }; }',
      ),
      "The handler of `tide`",
    ],
  ],
});
