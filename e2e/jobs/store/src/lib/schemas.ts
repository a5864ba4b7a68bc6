import { z } from "zod";

export const orderId = z.string().describe("The order's number, such as A-1042");
export const sku = z.string().describe("The product's SKU, such as MUG-12");
export const email = z.email().describe("The customer's email address");

export const ByOrder = z.object({ orderId });
export const ByCustomer = z.object({ email });
export const BySku = z.object({ sku });
export const Page = z.object({ limit: z.int().min(1).max(100).default(20) });
export const Period = z.object({ period: z.enum(["day", "week", "month"]).default("week") });

export const Address = z.object({
  street: z.string(),
  city: z.string(),
  postcode: z.string(),
  country: z.string().length(2).describe("ISO 3166 code"),
});
export type Address = z.infer<typeof Address>;
