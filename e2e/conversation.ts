import type { Locator, Page } from "@playwright/test";
import { type MockProvider, type Script, startMockProvider } from "../test-support/mock-provider";
import { test as base, expect } from "./fixtures";

/** Starts a scripted provider, and picks it in the model menu. */
export const test = base.extend<{ useProvider: (script: Script) => Promise<MockProvider> }>({
  useProvider: async ({ page }, use) => {
    const started: MockProvider[] = [];
    await use(async (script) => {
      const provider = await startMockProvider(script);
      started.push(provider);
      await pickProvider(page, provider);
      return provider;
    });
    await Promise.all(started.map((provider) => provider.close()));
  },
});

async function pickProvider(page: Page, provider: MockProvider): Promise<void> {
  await page.getByRole("button", { name: /^Model:/ }).click();
  const menu = page.getByRole("dialog", { name: "Model" });
  await menu.getByLabel("Provider").selectOption("compatible");
  await menu.getByLabel("Base URL").fill(provider.url);
  await menu.getByLabel("Model id").fill("mock-large");
  await page.getByRole("textbox", { name: "Question" }).click();
  await expect(page.getByRole("button", { name: /^Model: mock-large/ })).toBeVisible();
}

export async function ask(page: Page, question: string): Promise<void> {
  const box = page.getByRole("textbox", { name: "Question" });
  await box.fill(question);
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeEnabled();
  await box.press("Enter");
  await expect(lastTurn(page).getByRole("heading")).toHaveText(question);
}

export function lastTurn(page: Page): Locator {
  return page.getByRole("article", { name: "Turn" }).last();
}

export function row(page: Page, name: string): Locator {
  return lastTurn(page)
    .getByRole("treeitem")
    .filter({ has: page.getByTitle(name, { exact: true }) });
}

export async function expectStatus(page: Page, status: string): Promise<void> {
  await expect(lastTurn(page).getByRole("status").last()).toHaveText(status);
}

/** Makes a link to the run on the page, and leaves the dialog open. */
export async function share(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("checkbox", { name: "Include source" })).not.toBeChecked();
  await page.getByRole("button", { name: "Create link" }).click();
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

export const SHOP_TOOLS = `
import { tool } from "ai";
import { z } from "zod";

const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
let stockRequests = 0;

export const get_order = tool({
  description: "Look up an order",
  inputSchema: z.object({ id: z.int() }),
  execute: async ({ id }) => {
    console.log("looking up", id);
    await wait(400);
    return { id, status: "shipped" };
  },
});

export const get_customer = tool({
  description: "Look up a customer",
  inputSchema: z.object({ email: z.string() }),
  execute: async ({ email }) => wait(600).then(() => ({ email, name: "Acme Robotics" })),
});

export const check_stock = tool({
  description: "Count the units in stock",
  inputSchema: z.object({ sku: z.string() }),
  execute: async ({ sku }) => {
    await wait(200);
    if (++stockRequests === 1) throw Object.assign(new Error("The warehouse is busy."), { status: 429 });
    return { sku, units: 12 };
  },
});

export const refund_order = tool({
  description: "Refund an order",
  inputSchema: z.object({ id: z.int() }),
  needsApproval: true,
  execute: async ({ id }) => ({ refunded: id }),
});

export const wait_for_ever = tool({
  description: "Never answers",
  inputSchema: z.object({}),
  execute: () => new Promise(() => setInterval(() => {}, 1000)),
});

export const export_orders = tool({
  description: "Every order there is",
  inputSchema: z.object({ count: z.int() }),
  execute: async ({ count }) => Array.from({ length: count }, (_, id) => ({ id })),
});
`;

export const FIVE_FAULTS: Script = [
  { status: 429, message: "Rate limit reached for requests.", headers: { "retry-after": "1" } },
  {
    calls: [
      { name: "get_order", arguments: { id: "1017" } },
      { name: "get_customer", arguments: { email: "ops@acme.example" } },
      { name: "check_stock", arguments: { sku: "SKU-1" } },
    ],
    chunkDelayMs: 15,
  },
  {
    calls: [
      { name: "get_order", arguments: { id: "the latest" } },
      { name: "get_orders_list" },
      { name: "check_stock", arguments: '{"sku": "SK' },
    ],
    finish: "length",
    chunkDelayMs: 15,
  },
  { text: "Order 1017 has **shipped**, and 12 more are in stock.", chunkDelayMs: 15 },
];
