import { testRule } from "@/test-support/lint-rule";

testRule("name-synonyms", {
  valid: [
    ["create_issue", "delete_issue", "update_issue", "get_issue", "list_issues", "search_issues"],
    ["get_user", "fetch_order"],
    ["get_user", "get_users"],
    ["read_file", "write_file"],
    ["get_user", "find_users"],
    ["get_label", "list_label"],
    ["get_account", "get_accounting"],
    ["users_get", "users_list"],
    ["start_job", "stop_job"],
    ["convert_image_to_doc", "convert_document_to_picture"],
  ],
  invalid: [
    [
      ["get_user", "fetch_user"],
      "warning: `get_user` and `fetch_user` mean the same in different words",
    ],
    [["remove_item", "deleteItem"], "warning"],
    [["book_flight", "flight_booking"], "warning"],
    [["translate_text", "text_translation"], "warning"],
    [["list_orders", "get_orders"], "warning"],
    [["find_user", "look_up_user"], "warning"],
    [["find_user", "search_user"], "warning"],
    [["get_customer_info", "client_details_retrieve"], "warning"],
    [["get_user: From the cache. If it may be stale, use fetch_user.", "fetch_user"], "note"],
  ],
});
