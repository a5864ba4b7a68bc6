// Remakes every picture in the docs from the running product.
import { chromium, type Locator, type Page } from "@playwright/test";
import sharp from "sharp";
import { ask, expectStatus, lastTurn } from "../e2e/conversation";
import { button, failFromFile, failFromLog } from "../e2e/main-path";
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

async function picture(page: Page, file: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: `docs/${file}`, scale: "css" });
}

/** The README's moving picture. */
async function liveFix(page: Page): Promise<void> {
  const frames: { image: Buffer; ms: number }[] = [];
  async function hold(ms: number): Promise<void> {
    await page.waitForTimeout(Math.min(ms, SETTLE_MS));
    frames.push({ image: await page.screenshot({ scale: "css" }), ms });
  }
  await openWorkbench(page, page.url());
  await toolRow(page, "get_metrics").click();
  await ask(page, "What's our churn rate this quarter?");
  await expectStatus(page, "Completed");
  await hold(3000);
  const words = "Get company-wide churn rate, revenue, MRR, signups and active users".split(" ");
  for (const at of words.keys()) {
    await description(page).fill(words.slice(0, at + 1).join(" "));
    await hold(200);
  }
  await button(page, "Try again").click();
  await lastTurn(page).getByText("Now:").waitFor();
  await hold(3000);
  await button(page, "Prove it").click();
  await nextStep(page).getByText("regressed").first().waitFor();
  await hold(4000);
  const images = frames.map(({ image }) => image);
  await sharp(images, { join: { animated: true } })
    .gif({ delay: frames.map(({ ms }) => ms), dither: 0 })
    .toFile("docs/live-fix.gif");
}

async function fromTools(page: Page): Promise<void> {
  await failFromFile(page);
  await button(page, "It should have called…").click();
  await picture(page, "start-tools.png");
}

async function fromAgent(page: Page): Promise<void> {
  await button(page, "A running agent").click();
  await picture(page, "start-agent.png");
}

async function fromLog(page: Page): Promise<void> {
  await failFromLog(page);
  await picture(page, "start-log.png");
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
  for (const scene of [liveFix, fromTools, fromAgent, fromLog, tutorial]) {
    const server = await serve();
    try {
      const page = await browser.newPage({
        viewport: { width: 1360, height: 760 },
        baseURL: server.url,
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
