import { testRule } from "@/test-support/lint-rule";

testRule("description-vague", {
  valid: [
    ["get_customer: Get a customer's plan and country"],
    ["git_branch: List Git branches"],
    ["get_customer: Get a customer"],
    ["get_weather: Weather data for a city"],
    ["sum: Add two numbers"],
    ["get_tide: 获取潮汐数据"],
  ],
  invalid: [
    [
      ["get_customer: Get customer data"],
      "warning: `get_customer` is described only in vague words",
    ],
    [["orders: Handles various order stuff"], "warning"],
    [["get_metrics: Get numbers for the dashboard"], "warning"],
    [["list_invoices: Billing data"], "warning"],
    [["lookup_sku: Returns product info"], "warning"],
    [["sync_crm: Does things"], "warning"],
    [["get_project: Get details of a specific project"], "note"],
    [["update_reservation_flights: Update the flight information of a reservation."], "note"],
  ],
});
