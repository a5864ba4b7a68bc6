// The run viewer in a real browser: a long run, huge results, and the weight of a shared page.
import { chromium, type Page } from "@playwright/test";
import type { RunEvent } from "../lib/domain/event";
import { HARDENED } from "../lib/domain/guard-presets";
import type { Json } from "../lib/domain/json";
import { BUILTIN_MODEL } from "../lib/domain/new-project";
import { RUN_FORMAT, type Run } from "../lib/domain/run";
import { writeRunFile } from "../lib/server/sharing/run-file";
import { timelineOf } from "../lib/trace/timeline/timeline";
import { findChromium } from "../scripts/chromium.mjs";
import { playTurn, type ScriptedCall } from "../test-support/play-turn";
import { serve } from "../test-support/serve";
import { SCRIPT_BYTES } from "./support/script-bytes";

async function eventsOf(steps: number, calls: number, result: Json): Promise<RunEvent[]> {
  const { events } = await playTurn({
    tools: { lookup: { execute: (_, { wait, run }) => wait(20 + (run % 70)).then(() => result) } },
    replies: Array.from({ length: steps }, (_, step) =>
      Array.from({ length: calls }, (_, call): ScriptedCall => ["lookup", { step, call }]),
    ),
    guards: { limits: { ...HARDENED.limits, steps: steps + 1, calls: steps * calls + 1 } },
  });
  return events;
}

/** Imports the run, and returns the address of its page. */
async function importRun(page: Page, events: RunEvent[]): Promise<string> {
  const setup = { sources: [], variant: "", edits: [], tools: [], system: "", faults: [] };
  const runs: Run[] = [
    {
      version: RUN_FORMAT,
      id: "run",
      startedAt: Date.now(),
      setup: { ...setup, model: BUILTIN_MODEL, guards: HARDENED },
      options: { seed: 1 },
      events,
    },
  ];
  const text = (await writeRunFile({ runs, parts: [], lists: [] })).join("");
  await page.goto(`${server.url}/start`, { waitUntil: "networkidle" });
  const { pathname } = new URL(page.url());
  const file = { name: "run.json", mimeType: "application/json", buffer: Buffer.from(text) };
  await page.getByRole("button", { name: "A file of tools" }).click();
  await page.getByLabel("Tool files").setInputFiles(file);
  await page.waitForURL((url) => url.pathname !== pathname);
  await page.getByRole("link", { name: "Runs" }).click();
  return server.url + (await page.getByRole("link", { name: "Go." }).getAttribute("href"));
}

// As text, because tsx adds helpers to functions that the page does not have.
const SCROLL_FRAMES = `(async () => {
  const tree = document.querySelector("[role=tree]");
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
    tree.scrollTop += 120;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames.sort((a, b) => a - b);
})()`;
const WATCH_TASKS = `window.longest = 0;
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) longest = Math.max(longest, task.duration);
  }).observe({ type: "longtask" })`;

async function longRun(page: Page): Promise<void> {
  const events = await eventsOf(310, 10, { status: "shipped" });
  const before = performance.now();
  for (let repeat = 0; repeat < 100; repeat++) timelineOf(events);
  const foldMs = (performance.now() - before) / 100;

  await page.goto(await importRun(page, events), { waitUntil: "networkidle" });
  const frames: number[] = await page.evaluate(SCROLL_FRAMES);
  console.log(
    `${events.length} events: rows in ${foldMs.toFixed(1)} ms; a frame while scrolling takes`,
    `${frames[100]?.toFixed(1)} ms (median), ${frames[190]?.toFixed(1)} ms (95th percentile)`,
  );
}

async function hugeResult(page: Page, name: string, result: Json): Promise<void> {
  await page.goto(await importRun(page, await eventsOf(1, 1, result)), {
    waitUntil: "networkidle",
  });
  await page.evaluate(WATCH_TASKS);
  await page.getByTitle("lookup").click();
  await page.getByRole("button", { name: "Load the whole result" }).click();
  await page.getByRole("button", { name: "Download all" }).waitFor();
  await page.waitForTimeout(500);
  console.log(`${name}, loaded whole: the longest task takes ${await page.evaluate("longest")} ms`);
}

async function sharedPage(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  const reader = await browser.newPage();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await reader.goto(link, { waitUntil: "networkidle" });
  const bytes: number = await reader.evaluate(SCRIPT_BYTES);
  console.log(`A shared page loads ${(bytes / 1000).toFixed(0)} kB of compressed script`);
}

const server = await serve();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await longRun(page);
  await sharedPage(page);
  await hugeResult(page, "A 20 MB text", "word ".repeat(4_000_000));
  const items = Array.from({ length: 500_000 }, (_, id) => ({ id, status: "shipped" }));
  await hugeResult(page, "500,000 items", items);
} finally {
  await browser.close();
  await server.close();
}
