import { testRule } from "@/test-support/lint-rule";

testRule("name-generic", {
  valid: [
    ["search_orders"],
    ["search"],
    ["run_tests"],
    ["get_user_data"],
    ["list_tools", "list_processes"],
    ["get_item"],
    ["run_query", "read_query", "list_searches", "get_lists"],
    ["think", "calculate"],
    ["天气"],
  ],
  invalid: [
    [["get_data"], "warning: `get_data` does not say what it works on"],
    [["doStuff"], "warning"],
    [["tool1"], "warning"],
    [["process"], "warning"],
    [["execute_action"], "warning"],
    [["search", "get_order"], "note"],
  ],
});
