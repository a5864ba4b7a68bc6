// The built app as a user meets it: the weight of its script.
import { chromium } from "@playwright/test";
import { editor, openWorkbench, tab } from "../e2e/workbench-page";
import { findChromium } from "../scripts/chromium.mjs";
import { serve } from "../test-support/serve";
import { SCRIPT_BYTES } from "./support/script-bytes";

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const scriptWeight = async (): Promise<string> =>
  `${Math.round((await page.evaluate<number>(SCRIPT_BYTES)) / 1000)} kB of compressed script`;

const server = await serve();

try {
  await openWorkbench(page, server.url);
  await page.waitForLoadState("networkidle");
  console.log(`The workbench loads ${await scriptWeight()}`);
  await tab(page, "Source").click();
  await editor(page).waitFor();
  console.log(`With the editor: ${await scriptWeight()}`);
} finally {
  await browser.close();
  await server.close();
}
