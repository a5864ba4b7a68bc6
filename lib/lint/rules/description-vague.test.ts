import { testRule } from "@/test-support/lint-rule";

testRule("description-vague", {
  valid: [
    ["get_customer: Get a customer's plan and country"],
    ["git_branch: List Git branches"],
    ["get_customer: Get a customer"],
    ["get_tide: 获取潮汐数据"],
  ],
  invalid: [
    [
      ["get_customer: Get customer data"],
      "warning: The description of `get_customer` adds only vague words",
    ],
    [["orders: Handles various order stuff"], "warning"],
    [["sync_crm: Does things"], "warning"],
    [["update_reservation_flights: Update the flight information of a reservation."], "note"],
  ],
});
