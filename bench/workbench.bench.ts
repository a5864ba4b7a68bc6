// The built app as a user meets it: the weight of its script, and a keystroke's way to findings.
import { chromium } from "@playwright/test";
import { editor, openWorkbench, tab } from "../e2e/workbench-page";
import { newProject } from "../lib/domain/new-project";
import { findChromium } from "../scripts/chromium.mjs";
import { clientOf } from "../test-support/client";
import { serve } from "../test-support/serve";
import { SCRIPT_BYTES } from "./support/script-bytes";
import { zodSource } from "./support/tool-sources";

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const scriptWeight = async (): Promise<string> =>
  `${Math.round((await page.evaluate<number>(SCRIPT_BYTES)) / 1000)} kB of compressed script`;

const server = await serve();

/** Through the operation that the editor calls, without its debounce. */
async function keystrokes(tools: number, count: number): Promise<void> {
  const client = clientOf(server.url);
  const times: number[] = [];
  for (let key = 0; key < count; key++) {
    const project = newProject({ name: "Bench", sources: zodSource(tools, key) });
    const before = performance.now();
    const { edited } = await client.api.tools.analyze(project);
    times.push(performance.now() - before);
    if (edited.length !== tools) throw new Error(`Only ${edited.length} tools loaded.`);
  }
  const median = times.sort((a, b) => a - b)[count >> 1];
  console.log(
    `Keystroke to findings, ${tools} Zod tools: ${median.toFixed(0)} ms (median of ${count})`,
  );
}

try {
  await openWorkbench(page, server.url);
  await page.waitForLoadState("networkidle");
  console.log(`The workbench loads ${await scriptWeight()}`);
  await tab(page, "Source").click();
  await editor(page).waitFor();
  console.log(`With the editor: ${await scriptWeight()}`);
  await keystrokes(30, 41);
  await keystrokes(300, 5);
} finally {
  await browser.close();
  await server.close();
}
