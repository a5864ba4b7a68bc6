import { expect, it } from "vitest";
import { findingsOf, taking, testRule } from "@/test-support/lint-rule";

const order = (description) => ({
  ...taking({ order_id: {}, mode: { enum: ["get_all"] } }, {}, "get_order"),
  description,
});

testRule("description-unknown-name", {
  valid: [
    [order("Call search_orders first"), "search_orders"],
    [order("Needs the order_id parameter")],
    [order("Use get_all for every line")],
    [order("Returns created_at and totalCount")],
    [order("Use the endCursor from the last page")],
    [order("Takes a name, e.g. use get_rich")],
    [order("See https://example.com/get_help or run_all.py")],
    [order("Args:\n    order_id: Which\nReturns:\n    total: The sum")],
    [order("Pass 'all' for every line")],
    [order("Pass arXiv ids, one a line")],
    [order("Arguments:\n- order_id (str): which, or\n  else: none\n\nNotes:\n- slow: at times")],
    {
      tools: [order("Call find_orders first")],
      problems: [
        {
          severity: "error",
          tool: "find_orders",
          message: "Needs `pg`",
          place: { sourceId: "main" },
        },
      ],
    },
  ],
  invalid: [
    [
      [order("Call find_orders first")],
      "warning: In `get_order`, the tool `find_orders` is mentioned, but does not exist",
    ],
    [[order("Ids come from the `lookup` tool")], "the tool `lookup`"],
    [
      [order("Comes after searchOrders."), "search_orders"],
      "the tool `searchOrders` (`search_orders`?)",
    ],
    [[order("Set the `limit` parameter for fewer")], "the parameter `limit`"],
    [[order("Looks it up by orderId")], "the parameter `orderId` (`order_id`?)"],
    [
      [order("Arguments:\n- order_id (str): it.\n- reason (str, optional): why.")],
      "the parameter `reason`",
    ],
    [[order(":param order_id: it\n:param int depth: how far")], "the parameter `depth`"],
    [[order("Args:\n    order_id: Which\n    verbose (bool): More")], "the parameter `verbose`"],
    [
      [order("Call search_orders first"), { id: "search_orders", name: "list_orders" }],
      "(`list_orders`?)",
    ],
  ],
});

it("corrects a name that it can place", async () => {
  const [{ fix }] = await findingsOf("description-unknown-name", [
    order("Looks it up by orderId."),
  ]);
  expect(fix.edits).toMatchObject([{ kind: "describe", text: "Looks it up by order_id." }]);
});
