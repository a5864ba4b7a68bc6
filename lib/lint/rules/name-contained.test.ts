import { testRule } from "@/test-support/lint-rule";

testRule("name-contained", {
  valid: [
    ["get_customer: Get a customer", "get_customer_orders: List a customer's orders"],
    ["git_diff: Compare branches", "git_diff_staged: Show staged changes"],
    ["add_order: Add an order", "add_order_item: Add an item to an order"],
    [
      "get_user: The name only. For the rest, use get_user_details.",
      "get_user_details: The profile",
    ],
    [
      "add_comment: Add a comment or a reaction",
      "add_comment_reaction: Add a reaction to a comment",
    ],
    ["geocode: Turn an address into a point", "reverse_geocode: Turn a point into an address"],
    ["get_user", "get_username"],
    ["star_repo", "unstar_repo"],
    ["get_team", "get_team_members"],
  ],
  invalid: [
    [
      ["get_user", "get_user_info"],
      "warning: `get_user` is part of `get_user_info`, and the extra words add no information",
    ],
    [["search_orders", "searchOrdersV2"], "add no information"],
    [["list_users", "list_all_users"], "add no information"],
    [["search", "advanced_search"], "add no information"],
    [
      ["send_email: Send an email to a user", "send_email_alert: Sends the user an email"],
      "the descriptions do not tell them apart",
    ],
  ],
});
