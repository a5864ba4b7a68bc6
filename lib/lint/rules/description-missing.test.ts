import { testRule } from "@/test-support/lint-rule";

testRule("description-missing", {
  valid: [
    ["get_tide: High water times"],
    ["get_tide: 潮汐"],
    ["add_todo: Add a todo"],
    ["list_items: Todo items for today"],
  ],
  invalid: [
    [["get_tide"], "warning: `get_tide` has no description"],
    [["get_tide:   "], "warning"],
    [["get_tide: TODO: write this"], "warning"],
    [["get_tide: ..."], "warning"],
  ],
});
