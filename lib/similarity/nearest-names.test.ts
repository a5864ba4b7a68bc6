import { expect, test } from "vitest";
import { nearestNames } from "./nearest-names";

const names = ["get_order", "list_orders", "search_customers", "send_email", "get_weather"];

test.each([
  ["searchCustomers", "search_customers"],
  ["serach_customers", "search_customers"],
  ["email_send", "send_email"],
  ["functions.get_order", "get_order"],
  ["fetch_weather", "get_weather"],
])("%s most likely means %s", (wrong, meant) => expect(nearestNames(wrong, names)[0]).toBe(meant));

test("offers nothing for a name that is like none", () => {
  expect(nearestNames("launch_rocket", names)).toEqual([]);
  expect(nearestNames("", names)).toEqual([]);
});

test("offers no more than asked for", () => {
  expect(nearestNames("get_orders", names, 2)).toEqual(["get_order", "list_orders"]);
});
