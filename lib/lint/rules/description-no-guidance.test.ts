import { testRule } from "@/test-support/lint-rule";

testRule("description-no-guidance", {
  valid: [
    ["git_checkout: Switches branches. Returns the new head."],
    ["git_checkout: Use when the user wants another branch"],
    ["get_price: Get the current stock price for a symbol"],
    ["git_checkout"],
    ["get_tide: 获取港口的潮汐"],
    [{ name: "git_checkout", description: "Switches branches", outputSchema: { type: "object" } }],
  ],
  invalid: [[["git_checkout: Switches branches"], "note: `git_checkout` says neither when"]],
});
