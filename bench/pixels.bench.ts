// From a provider writing a chunk to the frame that shows it, while 49 other runs stream to viewers.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { quantile } from "simple-statistics";
import { ask, expectStatus } from "@/e2e/conversation";
import { openWorkbench } from "@/e2e/workbench-page";
import { findChromium } from "@/scripts/chromium.mjs";
import { whetstone } from "./support/agents";
import { startProvider } from "./support/provider";
import { zodSource } from "./support/tool-sources";

const CHUNKS = 600;
/** 40 chunks a second in every run, which is about a hosted model's pace. */
const GAP_MS = 25;
const OTHERS = { steps: 10, callsAStep: 3, words: 33, chunkDelayMs: GAP_MS };

// Each word of the watched run's answer is the time at which it was written.
const stamper = createServer(async (_, response) => {
  const send = (choice: object): void =>
    void response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (let count = 0; count < CHUNKS; count++) {
    send({ delta: { content: `${Date.now()} ` } });
    await sleep(GAP_MS);
  }
  send({ delta: {}, finish_reason: "stop" });
  response.end("data: [DONE]\n\n");
});
await once(stamper.listen(0, "127.0.0.1"), "listening");

// A message that is posted from an animation frame arrives once that frame is painted.
const WATCH = `window.delays = [];
const painted = new MessageChannel();
const text = () => document.querySelector("[aria-label=Answer]")?.textContent ?? "";
painted.port1.onmessage = ({ data }) => {
  const words = data.slice(delays.length * 14).match(/\\d{13}/g) ?? [];
  for (const written of words) delays.push(Date.now() - written);
};
new MutationObserver(() => requestAnimationFrame(() => painted.port2.postMessage(text())))
  .observe(document.body, { subtree: true, childList: true, characterData: true })`;

const model = { provider: "compatible", id: "mock", baseUrl: await startProvider() } as const;
const server = await whetstone(zodSource(30), model);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  for (const runs of (process.env.RUNS ?? "1,50").split(",").map(Number)) {
    const baseUrl = `http://127.0.0.1:${(stamper.address() as AddressInfo).port}/v1`;
    const projectId = await server.addProject({ ...model, baseUrl });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await openWorkbench(page, `${server.url}/p/${projectId}`);
    let isWatching = true;
    const others = Array.from({ length: runs - 1 }, async (_, at) => {
      await sleep((3_000 * at) / runs);
      while (isWatching) await server.run(OTHERS);
    });
    await sleep(5_000);
    await page.evaluate(WATCH);
    await ask(page, "What time is it?");
    // Playwright's own polling would weigh on the page.
    await sleep(CHUNKS * (GAP_MS + 2));
    await expectStatus(page, "Completed");
    isWatching = false;
    const delays = await page.evaluate<number[]>("delays");
    await Promise.all([...others, page.close()]);
    if (delays.length !== CHUNKS) throw new Error(`Only ${delays.length} chunks were shown.`);
    const [half, most] = quantile(delays, [0.5, 0.95]).map(Math.round);
    console.log(`${runs} running: median ${half} ms, 95th percentile ${most} ms`);
  }
} finally {
  await browser.close();
  await server.close();
  stamper.close();
}
