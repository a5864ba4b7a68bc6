// Each tool shows one guard at work. Ask its question, then switch the guards to Naive and ask again.
// The failures and the latency are simulated.
import { tool } from "ai";
import { z } from "zod";
import { find, httpError, latency, orders, parcels, perEuro, products } from "./data";

const sku = z.string().describe("The product's code, such as SKU-1");
const currency = z.enum(["USD", "GBP", "JPY"]).describe("The currency to price one euro in");
const ticketId = z.string().describe("The ticket's id, such as TIC-5");

// Retry: the warehouse turns away two requests in three.
let stockRequests = 0;
export const check_stock = tool({
  description:
    "Check the warehouse. Use when asked whether a product is in stock. Returns the units available.",
  inputSchema: z.object({ sku }),
  execute: async ({ sku }) => {
    await latency(100);
    if (++stockRequests % 3 !== 0) throw httpError(429, "The warehouse is busy.");
    return { sku, inStock: find(products, sku).inStock };
  },
});

// Fallback: the live feed is down, so another tool takes the call.
export const get_exchange_rate = tool({
  description:
    "Get the live exchange rate of the euro. Use for any currency question. Returns the rate.",
  inputSchema: z.object({ currency }),
  whetstone: { fallback: { tool: "read_archive", arguments: { currency: "symbol" } } },
  execute: async () => {
    await latency(100);
    throw httpError(503, "The live feed is down.");
  },
});

export const read_archive = tool({
  description:
    "Read yesterday's closing figure for a currency. Use when asked about yesterday. Returns that figure.",
  inputSchema: z.object({ symbol: currency }),
  execute: async ({ symbol }) => {
    await latency(80);
    return { currency: symbol, rate: perEuro[symbol], asOf: "yesterday's close" };
  },
});

// Cache: slow, and the same for a minute.
export const get_price = tool({
  description:
    "Look a product up in the catalogue. Use when asked what it costs. Returns its name and price in euros.",
  inputSchema: z.object({ sku }),
  whetstone: { cacheMs: 60_000 },
  execute: async ({ sku }) => {
    await latency(600);
    const { name, price } = find(products, sku);
    return { name, price };
  },
});

export const get_order = tool({
  description:
    "Look up an order. Use when given an order's id. Returns its product and the carrier's code.",
  inputSchema: z.object({ orderId: z.string().describe("The order's id, such as ORD-7") }),
  execute: async ({ orderId }) => {
    await latency(250);
    return { orderId, ...find(orders, orderId) };
  },
});

// Chaining: the loop waits for get_order, and fills the code in from its result.
export const track_parcel = tool({
  description:
    "Track a parcel. Use when asked where a delivery is. Returns its location and the days until it arrives.",
  inputSchema: z.object({
    trackingCode: z.string().describe("The carrier's code, such as TRK-4471"),
  }),
  whetstone: {
    dependsOn: [{ parameter: "trackingCode", tool: "get_order", field: "trackingCode" }],
  },
  execute: async ({ trackingCode }) => {
    await latency(200);
    return find(parcels, trackingCode);
  },
});

// Nested calls: they pass through the same guards, so the second one comes from the cache.
export const create_quote = tool({
  description:
    "Draw up a quote. Use when a buyer asks for an offer on several units. Returns the total.",
  inputSchema: z.object({ sku, units: z.int().min(1).describe("How many the buyer wants") }),
  execute: async ({ sku, units }, { callTool }) => {
    const [{ price }, { inStock }] = await Promise.all([
      callTool("get_price", { sku }),
      callTool("check_stock", { sku }),
    ]);
    const { name } = await callTool("get_price", { sku });
    return { product: name, units, total: price * units, shipsNow: inStock >= units };
  },
});

// A cycle: each of these two hands the ticket to the other.
export const escalate_ticket = tool({
  description: "Escalate a ticket to a specialist. Use when it is urgent. Returns its new owner.",
  inputSchema: z.object({ ticketId }),
  execute: async (ticket, { callTool }) => {
    await latency(80);
    return callTool("assign_owner", ticket);
  },
});

export const assign_owner = tool({
  description: "Assign an owner. Use when nobody is handling a ticket. Returns who took it.",
  inputSchema: z.object({ ticketId }),
  execute: async (ticket, { callTool }) => {
    await latency(80);
    return callTool("escalate_ticket", ticket);
  },
});
