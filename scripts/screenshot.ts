// Remakes every picture in the docs from the running product.
import { chromium, type Locator, type Page } from "@playwright/test";
import { ask, expectStatus, lastTurn } from "../e2e/conversation";
import { followTutorial } from "../e2e/tutorial";
import { description, nextStep, openStart, openWorkbench, toolRow } from "../e2e/workbench-page";
import { serve } from "../test-support/serve";
import { findChromium } from "./chromium.mjs";

const SETTLE_MS = 1000;
const MARGIN = 8;
const TUTORIAL_PICTURES: Record<string, (page: Page) => Locator> = {
  "tutorial-wrong.png": lastTurn,
  "tutorial-verdict.png": nextStep,
  "tutorial-diff.png": (page) => page.getByRole("region", { name: "Diff" }),
};

async function workbench(page: Page): Promise<void> {
  await openWorkbench(page, page.url());
  await toolRow(page, "get_metrics").click();
  await description(page).fill(
    "Company-wide churn rate, revenue and new customers for a month, quarter or year. Use when the question is about the whole business.",
  );
  await page.getByRole("button", { name: "Faults" }).click();
  await page.getByRole("switch", { name: "Tool 429" }).check();
  await page.keyboard.press("Escape");
  await ask(page, "What's our churn rate this quarter, and show the invoices for Acme Robotics");
  await expectStatus(page, "Completed");
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: "docs/workbench.png" });
}

function tutorial(page: Page): Promise<void> {
  return followTutorial(page, async (file) => {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(SETTLE_MS);
    const { x, y, width, height } = await TUTORIAL_PICTURES[file](page).boundingBox();
    const clip = {
      x: x - MARGIN,
      y: y - MARGIN,
      width: width + 2 * MARGIN,
      height: height + 2 * MARGIN,
    };
    await page.screenshot({ path: `docs/${file}`, clip, scale: "css" });
  });
}

const browser = await chromium.launch({ executablePath: findChromium() });
try {
  for (const scene of [workbench, tutorial]) {
    const server = await serve();
    try {
      const page = await browser.newPage({
        viewport: { width: 1360, height: 760 },
        deviceScaleFactor: 1.5,
      });
      await openStart(page, server.url);
      await scene(page);
      await page.close();
    } finally {
      await server.close();
    }
  }
} finally {
  await browser.close();
}
