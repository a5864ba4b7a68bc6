// A support desk's first draft. The handlers work; the descriptions need you.
import { tool } from "ai";
import { z } from "zod";
import * as db from "./data";

const customer = z.string().describe("Company name, id or address");
const orderId = z
  .string()
  .regex(/^ORD-\d+$/)
  .describe("Such as ORD-1001");

export const get_customer = tool({
  description: "Get customer data, like country and churn risk",
  inputSchema: z.object({ customer }),
  execute: async ({ customer }) => {
    await db.latency(120); // Simulated, here and below.
    return db.findCustomer(customer);
  },
});

export const search_customers = tool({
  description: "Search customer data",
  inputSchema: z.object({ query: z.string() }),
  execute: async ({ query }) => {
    await db.latency(220);
    return db.customers.filter(({ name, country }) =>
      `${name} ${country}`.toLowerCase().includes(query.toLowerCase()),
    );
  },
});

export const get_metrics = tool({
  description: "Get numbers for the dashboard",
  inputSchema: z.object({ period: z.enum(["month", "quarter", "year"]).default("month") }),
  execute: async ({ period }) => {
    await db.latency(260);
    return { period, ...db.metrics[period] };
  },
});

export const get_subscription = tool({
  description: "Get subscription info",
  inputSchema: z.object({ customer }),
  execute: async ({ customer }) => {
    await db.latency(160);
    return db.findSubscription(customer);
  },
});

export const update_subscription = tool({
  description: "Update a subscription",
  inputSchema: z.object({
    customer,
    plan: z.enum(["starter", "team", "enterprise"]).optional(),
    seats: z.int().min(1).optional(),
  }),
  whetstone: { effect: "idempotent" },
  execute: async ({ customer, ...changes }) => {
    await db.latency(200);
    return Object.assign(db.findSubscription(customer), changes);
  },
});

export const cancel_subscription = tool({
  description: "Cancels it",
  inputSchema: z.object({ customer, reason: z.string().optional() }),
  whetstone: { effect: "write" },
  execute: async ({ customer, reason }) => {
    await db.latency(200);
    return Object.assign(db.findSubscription(customer), { status: "cancelled", reason });
  },
});

export const get_order = tool({
  description: "Get an order",
  inputSchema: z.object({ orderId }),
  execute: async ({ orderId }) => {
    await db.latency(140);
    return db.findOrder(orderId);
  },
});

export const list_orders = tool({
  description: "Get orders",
  inputSchema: z.object({
    customer: customer.optional(),
    status: z.enum(["pending", "shipped", "delivered", "refunded"]).optional(),
  }),
  execute: async (filter) => {
    await db.latency(240);
    return db.filterRows(db.orders, filter);
  },
});

export const refund_order = tool({
  description: "Process a refund",
  inputSchema: z.object({ orderId, reason: z.string().optional() }),
  whetstone: { effect: "write" },
  execute: async ({ orderId, reason }) => {
    await db.latency(300);
    const order = db.findOrder(orderId);
    if (order.status === "refunded") {
      throw Object.assign(new Error(`${orderId} was already refunded.`), { status: 409 });
    }
    return Object.assign(order, { status: "refunded", reason });
  },
});

export const list_invoices = tool({
  description: "Billing data",
  inputSchema: z.object({
    customer: customer.optional(),
    status: z.enum(["paid", "open", "overdue"]).optional(),
  }),
  execute: async (filter) => {
    await db.latency(320);
    return db.filterRows(db.invoices, filter);
  },
});

export const send_email_notification = tool({
  description: "Send an email",
  inputSchema: z.object({ customer, message: z.string() }),
  whetstone: { effect: "write" },
  execute: async ({ customer, message }) => {
    await db.latency(180);
    return { sentTo: db.findCustomer(customer).email, message };
  },
});

export const send_notification_email = tool({
  description: "Send a notification",
  inputSchema: z.object({ team: z.enum(["finance", "engineering", "sales"]), message: z.string() }),
  whetstone: { effect: "write" },
  execute: async ({ team, message }) => {
    await db.latency(180);
    return { sentTo: `${team}@example.com`, message };
  },
});
