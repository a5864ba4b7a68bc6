import { expect, it } from "vitest";
import { findingsOf, testRule } from "@/test-support/lint-rule";

testRule("name-convention", {
  valid: [
    ["get_user", "list_orders", "search"],
    ["getUser", "listOrders"],
    ["get_user", "github__listRepos"],
    ["get_user", "list_orders", { name: "getTide", place: { sourceId: "other" } }],
  ],
  invalid: [
    [
      ["get_user", "list_orders", "add_note", "sendEmail"],
      "note: `sendEmail` is not in snake_case",
    ],
    [["getUser", "list-orders"], "note: `list-orders` is not in camelCase"],
  ],
});

it("renames to the usual convention, but never onto a name that is taken", async () => {
  const [finding] = await findingsOf("name-convention", [
    "get_user",
    "add_note",
    "end_call",
    "listS3Buckets",
    "getUser",
  ]);
  expect(finding.fix.edits).toEqual([
    { kind: "rename", toolId: "listS3Buckets", name: "list_s3_buckets" },
  ]);
});
