import { expect, it } from "vitest";
import { findingsOf, testRule, withCode } from "@/test-support/lint-rule";

const beside = (code) => withCode(["search_orders", "get_customer"], code);

testRule("handler-key", {
  valid: [
    beside("const handlers = { search_orders: f, get_customer() {} };"),
    beside("const db = { searchOrders() {}, getCustomer() {} }; db.searchOrders();"),
    beside("const handlers = { searchOrders: f }; const run = handlers.searchOrders;"),
    beside('switch (action) { case "searchOrders": break; }'),
    beside('switch (error.name) { case "AbortError": case "TypeError": break; }'),
    beside("const eventHandlers = { click: f, hover: g };"),
    beside("const = broken"),
    beside(
      'const off = tool({ name: "refund", inputSchema: z.object({}) }); const handlers = { get_customer: f, refund: g };',
    ),
  ],
  invalid: [
    [
      beside("const handlers = { searchOrders: async () => [], get_customer: f };"),
      "error: The handler key `searchOrders` matches no tool, so `search_orders` has no handler",
    ],
    [beside("const table = { getCustomer }; table[call.name]();"), "`get_customer` has no handler"],
    [
      beside(
        'switch (call.function.name) { case "search_orders": break; case "get_custmer": break; }',
      ),
      "`get_customer` has no handler",
    ],
    [
      beside('function run(name) { if (name === "search_order") return 1; }'),
      "`search_orders` has no handler",
    ],
    [
      beside('const table = new Map([["fetch_customer", f]]); table.get(name);'),
      "`get_customer` has no handler",
    ],
    [
      beside("const handlers = { search_orders: f, get_customer: g, refund: h };"),
      "warning: The handler key `refund` matches no tool.",
    ],
  ],
});

it("points at the key", async () => {
  const [{ places }] = await findingsOf(
    "handler-key",
    beside("const handlers = {\n  searchOrders: f,\n};"),
  );
  expect(places).toEqual([{ sourceId: "main", file: "tools.ts", line: 2, column: 3 }]);
});
