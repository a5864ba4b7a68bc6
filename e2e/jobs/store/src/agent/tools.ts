import { type ToolSet, tool } from "ai";
import Stripe from "stripe";
import { z } from "zod";
import { db } from "@/lib/db";
import { Address, ByCustomer, ByOrder, BySku, Page, Period, sku } from "@/lib/schemas";

const stripe = new Stripe(process.env.STRIPE_SECRET_KEY ?? "");

const CONFIRM = "Confirm with the customer first.";
const CARRIERS = ["DHL", "DPD", "UPS"] as const;

export const tools = {
  // Orders
  getOrder: tool({
    description: "Get an order with its items, total and status",
    inputSchema: ByOrder,
    execute: ({ orderId }) =>
      db.order.findUnique({ where: { id: orderId }, include: { items: true } }),
  }),
  listOrders: tool({
    description: "List a customer's orders, newest first",
    inputSchema: ByCustomer.extend(Page.shape),
    execute: ({ email, limit }) => db.order.findMany({ where: { email }, take: limit }),
  }),
  cancelOrder: tool({
    description: `Cancel an order that has not shipped. ${CONFIRM}`,
    inputSchema: ByOrder.extend({ reason: z.string().optional() }),
    needsApproval: true,
    execute: ({ orderId, reason }) =>
      db.order.update({ where: { id: orderId }, data: { status: "cancelled", reason } }),
  }),
  changeAddress: tool({
    description: "Change the delivery address of an order",
    inputSchema: ByOrder.extend({ address: Address }),
    execute: ({ orderId, address }) =>
      db.order.update({ where: { id: orderId }, data: { address } }),
  }),
  addOrderNote: tool({
    description: "Add an internal note to an order",
    inputSchema: ByOrder.extend({ note: z.string().max(500) }),
    execute: (data) => db.note.create({ data }),
  }),

  // Shipping
  getFulfillment: tool({
    description: "Carrier data", // TODO: from the old REST API
    inputSchema: ByOrder,
    execute: ({ orderId }) => db.fulfillment.findFirst({ where: { orderId } }),
  }),
  quoteShipping: tool({
    description: "Quote the price of shipping a parcel to a country",
    inputSchema: Address.pick({ country: true }).extend({ kilograms: z.number().positive() }),
    execute: async ({ country, kilograms }) => ({
      euros: (country === "DE" ? 4 : 9) + Math.ceil(kilograms),
    }),
  }),
  createLabel: tool({
    description: "Print a shipping label for an order",
    inputSchema: ByOrder,
    execute: (data) => db.label.create({ data }),
  }),
  listCarriers: tool({
    description: "List the carriers that we ship with",
    inputSchema: z.object({}),
    execute: async () => CARRIERS,
  }),

  // Returns and payments
  createRma: tool({
    description: "Open an RMA",
    inputSchema: ByOrder.extend({ sku: sku.optional() }),
    execute: (data) => db.rma.create({ data }),
  }),
  listRmas: tool({
    description: "List open RMAs",
    inputSchema: Page,
    execute: ({ limit }) => db.rma.findMany({ where: { status: "open" }, take: limit }),
  }),
  refundOrder: tool({
    description: `Refund an order, in full or in part. ${CONFIRM}`,
    inputSchema: ByOrder.extend({ cents: z.int().positive().optional() }),
    needsApproval: true,
    execute: async ({ orderId, cents }) => {
      const order = await db.order.findUniqueOrThrow({ where: { id: orderId } });
      return stripe.refunds.create({ payment_intent: order.paymentId, amount: cents });
    },
  }),
  getPayment: tool({
    description: "Get the card, amount and state of the payment for an order",
    inputSchema: ByOrder,
    execute: ({ orderId }) => db.payment.findFirst({ where: { orderId } }),
  }),
  sendInvoice: tool({
    description: "Email the invoice for an order",
    inputSchema: ByOrder,
    execute: ({ orderId }) => db.outbox.create({ data: { kind: "invoice", orderId } }),
  }),
  createCoupon: tool({
    description: "Create a discount coupon",
    inputSchema: z.object({ percent: z.int().min(1).max(50) }),
    execute: ({ percent }) => stripe.coupons.create({ percent_off: percent }),
  }),
  getGiftCard: tool({
    description: "Get the balance of a gift card",
    inputSchema: z.object({ code: z.string() }),
    execute: (where) => db.giftCard.findUnique({ where }),
  }),

  // Customers
  getCustomer: tool({
    description: "Get a customer's profile by email",
    inputSchema: ByCustomer,
    execute: (where) => db.customer.findUnique({ where }),
  }),
  searchCustomers: tool({
    description: "Find customers by name",
    inputSchema: Page.extend({ name: z.string() }),
    execute: ({ name, limit }) =>
      db.customer.findMany({ where: { name: { contains: name } }, take: limit }),
  }),
  getLoyaltyPoints: tool({
    description: "Get a customer's loyalty points",
    inputSchema: ByCustomer,
    execute: (where) => db.loyalty.findUnique({ where }),
  }),
  unsubscribe: tool({
    description: "Take a customer off the newsletter",
    inputSchema: ByCustomer,
    execute: (where) => db.customer.update({ where, data: { newsletter: false } }),
  }),
  eraseCustomer: tool({
    description: `Erase a customer's personal data for good. ${CONFIRM}`,
    inputSchema: ByCustomer,
    needsApproval: true,
    execute: (where) => db.customer.delete({ where }),
  }),

  // Catalogue
  getProduct: tool({
    description: "Get a product's name, price and size",
    inputSchema: BySku,
    execute: (where) => db.product.findUnique({ where }),
  }),
  searchProducts: tool({
    description: "Search the catalogue by keyword",
    inputSchema: Page.extend({ query: z.string() }),
    execute: ({ query, limit }) =>
      db.product.findMany({ where: { name: { search: query } }, take: limit }),
  }),
  getAtp: tool({
    description: "ATP by location",
    inputSchema: BySku,
    execute: (where) => db.stock.findMany({ where }),
  }),
  setPrice: tool({
    description: "Change a product's price",
    inputSchema: BySku.extend({ cents: z.int().positive() }),
    execute: ({ sku, cents }) => db.product.update({ where: { sku }, data: { cents } }),
  }),
  listReviews: tool({
    description: "List the reviews of a product",
    inputSchema: BySku.extend(Page.shape),
    execute: ({ sku, limit }) => db.review.findMany({ where: { sku }, take: limit }),
  }),

  // Support
  searchHelp: tool({
    description: "Search the help articles on orders, parcels, returns and stock",
    inputSchema: z.object({ query: z.string() }),
    execute: ({ query }) => db.article.findMany({ where: { body: { search: query } }, take: 3 }),
  }),
  createTicket: tool({
    description: "Hand the conversation to a person, as a ticket",
    inputSchema: z.object({ summary: z.string(), urgent: z.boolean().default(false) }),
    execute: (data) => db.ticket.create({ data }),
  }),
  getSalesReport: tool({
    description: "Report revenue for the last day, week or month",
    inputSchema: Period,
    execute: (where) => db.salesReport.findFirst({ where }),
  }),
  getOpeningHours: tool({
    description: "Get the hours when the support line is open",
    inputSchema: z.object({}),
    execute: async () => ({ weekdays: "9 to 17", weekends: "closed" }),
  }),
} satisfies ToolSet;
