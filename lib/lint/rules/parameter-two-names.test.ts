import { taking, testRule } from "@/test-support/lint-rule";

const pair = (a, b) => [taking({ [a]: {} }, {}, "one"), taking({ [b]: {} }, {}, "two")];

testRule("parameter-two-names", {
  valid: [
    pair("user_id", "user_id"),
    pair("user_id", "order_id"),
    pair("tag", "tags"),
    pair("start", "launch"),
    [taking({ q: {}, query: {} })],
  ],
  invalid: [
    [
      pair("customer_id", "customerId"),
      "note: The same parameter has several names: `customer_id` (`one`) and `customerId` (`two`)",
    ],
    [pair("customer_id", "client_id"), "note"],
    [pair("query", "q"), "note"],
    [pair("limit", "maxResults"), "note"],
  ],
});
