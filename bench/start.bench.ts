// From starting the built app to a page that can be used, and its memory at rest, beside `promptfoo view`.

import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import pidusage from "pidusage";
import { median } from "simple-statistics";
import { findChromium } from "@/scripts/chromium.mjs";
import { BINARY, launch, type Served, serve } from "@/test-support/serve";
import { clientOf } from "../test-support/client";
import { freePort } from "../test-support/http-server";
import { installPeer, isolated } from "./support/peers";
import { scratch } from "./support/scratch";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SETTLE_MS = 3_000;
/** Long enough for V8 to give memory back, and for an idle sandbox thread to end. */
const REST_MS = Number(process.env.REST_MS ?? 75_000);
const peer = installPeer("promptfoo");

/** `usable` selects something that only the page's script draws. */
type Contender = { start: (home: string) => Promise<Served>; usable: string };

const whetstone = (node: string): Contender => ({
  // The example's workbench, which is heavier than the start screen.
  async start(home) {
    const server = await serve(isolated(home), [], BINARY, node);
    const [{ id }] = await clientOf(server.url).api.projects.list();
    return { ...server, url: `${server.url}/p/${id}` };
  },
  usable: "[aria-valuenow]",
});
const CONTENDERS: Record<string, Contender> = {
  promptfoo: {
    async start(home) {
      const view = [join(peer.folder, "node_modules/.bin/promptfoo"), "view", "--no", "--port"];
      return launch(
        [...view, `${await freePort()}`],
        isolated(home),
        /(http:\/\/\S+:\d+)\s/,
        peer.node,
      );
    },
    usable: "#root a",
  },
  [`Whetstone, Node ${process.versions.node}`]: whetstone(process.execPath),
  "Whetstone, promptfoo's Node": whetstone(peer.node),
};

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
});

async function open({ start, usable }: Contender, home: string, page: Page) {
  const began = performance.now();
  const server = await start(home);
  try {
    await page.goto(server.url, { waitUntil: "commit" });
    await page.waitForFunction((selector) => document.querySelector(selector), usable);
  } catch (error) {
    await server.close();
    throw error;
  }
  return { server, seconds: (performance.now() - began) / 1000 };
}

async function measure(contender: Contender, rests: boolean) {
  const home = scratch();
  // Playwright polls with `eval`, which our content security policy forbids.
  const pages = await Promise.all([1, 2].map(() => browser.newPage({ bypassCSP: true })));
  const first = await open(contender, home, pages[0]);
  await pages[0].close();
  await first.server.kill();
  const later = await open(contender, home, pages[1]);
  const mebibytes: number[] = [];
  for (const wait of rests ? [SETTLE_MS, REST_MS - SETTLE_MS] : []) {
    await pages[1].waitForTimeout(wait);
    mebibytes.push((await pidusage(later.server.pid)).memory / 2 ** 20);
  }
  await pages[1].close();
  await later.server.close();
  return { first: first.seconds, later: later.seconds, soon: mebibytes[0], rested: mebibytes[1] };
}

const results = Object.entries(CONTENDERS).map(([name, contender]) => ({
  name,
  contender,
  rounds: [] as Record<string, number>[],
}));
for (let round = 0; round < ROUNDS; round++) {
  for (const { contender, rounds } of results) rounds.push(await measure(contender, round === 0));
}
await browser.close();
pidusage.clear();

console.log(`Median of ${ROUNDS}, with an empty browser cache`);
for (const { name, rounds } of results) {
  const [own, theirs] = [rounds, results[0].rounds].map(
    (each) => (field: string) => median(each.flatMap((round) => round[field] ?? [])),
  );
  const time = (field: string): string =>
    `${own(field).toFixed(2)} s (${(theirs(field) / own(field)).toFixed(1)} times as fast)`;
  const memory = (field: string): string =>
    `${own(field).toFixed(0)} MiB (${(own(field) / theirs(field)).toFixed(2)})`;
  console.log(`  ${name}: first start ${time("first")}, a later one ${time("later")}`);
  console.log(`    memory soon after ${memory("soon")}, at rest ${memory("rested")}`);
}
