// Remakes the README's picture from the running product.
import { chromium } from "@playwright/test";
import { ask, expectStatus } from "../e2e/conversation";
import { description, openWorkbench, toolRow } from "../e2e/workbench-page";
import { serve } from "../test-support/serve";
import { findChromium } from "./chromium.mjs";

const server = await serve();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 760 },
    deviceScaleFactor: 1.5,
  });
  await openWorkbench(page, server.url);
  await toolRow(page, "get_metrics").click();
  await description(page).fill(
    "Company-wide churn rate, revenue and new customers for a month, quarter or year. Use when the question is about the whole business.",
  );
  await page.getByRole("button", { name: "Faults" }).click();
  await page.getByRole("switch", { name: "Tool 429" }).check();
  await page.keyboard.press("Escape");
  await ask(page, "What's our churn rate this quarter, and show the invoices for Acme Robotics");
  await expectStatus(page, "Completed");
  await page.waitForTimeout(1000);
  await page.screenshot({ path: "docs/workbench.png" });
} finally {
  await browser.close();
  await server.close();
}
