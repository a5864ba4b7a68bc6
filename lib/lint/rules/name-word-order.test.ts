import { testRule } from "@/test-support/lint-rule";

testRule("name-word-order", {
  valid: [
    ["convert_usd_to_eur", "convert_eur_to_usd"],
    ["get_user_by_team", "get_team_by_user"],
    ["csv2json", "json2csv"],
    ["create_issue", "delete_issue"],
    ["get_user", "getUser"],
    ["copy_from_disk_to_cloud", "copy_from_cloud_to_disk"],
    ["天气", "时间"],
  ],
  invalid: [
    [
      ["send_email_notification", "send_notification_email"],
      "warning: `send_email_notification` and `send_notification_email` are the same words in another order",
    ],
    [["turn_on_light", "light_turn_on"], "another order"],
    [["list_invoices", "invoiceList"], "another order"],
    [["get_order_status", "get_status_of_order"], "another order"],
    [["user_get_by_id", "get_user_by_id"], "another order"],
    [["a_b_c", "c_b_a", "b_a_c"], "`a_b_c`, `c_b_a` and `b_a_c`"],
  ],
});
