import { expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const family = (...names) => names.map((name) => taking({ query: { type: "string" } }, {}, name));

testRule("scope-group", {
  valid: [
    family("search_orders", "search_invoices"),
    family("create_issue", "delete_issue", "close_issue"),
    family("npm_size", "npm_types", "npm_score"),
    [...family("search_orders", "search_invoices"), taking({ id: {} }, {}, "search_users")],
    ["get_time", "get_user", "get_weather"],
    family("set_a_flag", "set_b_flag", "set_c_flag").map((tool, index) => ({
      ...tool,
      settings: { needsApproval: index === 0 },
    })),
  ],
  invalid: [
    [
      family("search_orders", "search_invoices", "search_users"),
      "note: `search_orders`, `search_invoices` and `search_users` take the same parameters",
    ],
    [family("getDailySales", "getWeeklySales", "getMonthlySales"), "note"],
  ],
});

it("merges the family behind one name", async () => {
  const before = family("get_daily_sales", "get_weekly_sales", "get_monthly_sales");
  const [{ fix }] = await findingsOf("scope-group", before);
  const { tools, conflicts } = applyEdits(before, fix.edits);
  expect(conflicts).toEqual([]);
  expect(tools).toMatchObject([
    {
      name: "get_sales",
      inputSchema: { properties: { scope: { enum: ["daily", "weekly", "monthly"] } } },
    },
  ]);
});
