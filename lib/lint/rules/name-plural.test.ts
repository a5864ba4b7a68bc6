import { testRule } from "@/test-support/lint-rule";

testRule("name-plural", {
  valid: [
    ["get_user", "list_users"],
    ["get_new", "get_news"],
    ["get_user", "getUser"],
    ["fetch_http", "fetch_https"],
    ["get_stage", "get_staged"],
  ],
  invalid: [
    [["get_user", "get_users"], "warning: `get_user` and `get_users` differ only by a plural"],
    [["get_note: Get one note of a ticket", "get_notes: List the notes of a ticket"], "note:"],
    [["list_category", "listCategories"], "plural"],
    [["get_address", "get_addresses"], "plural"],
    [["get_status", "get_statuses"], "plural"],
    [["find_match", "find_matches"], "plural"],
    [["get_order_items", "get_orders_item"], "plural"],
    [["search_person", "search_people"], "plural"],
    [["get_movie", "get_movies"], "plural"],
    [["list_sku", "list_skus"], "plural"],
  ],
});
