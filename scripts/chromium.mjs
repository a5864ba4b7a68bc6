import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findProgram } from "./programs.mjs";
import { run } from "./shell.mjs";

// The headless shell comes first: a full browser spends a second on its own interface for each test.
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];

/** The browser that `WHETSTONE_CHROMIUM` names, else one on PATH, else Playwright's own. */
export function findChromium() {
  const own = chromium.executablePath();
  return (
    process.env.WHETSTONE_CHROMIUM || findProgram(NAMES) || (existsSync(own) ? own : undefined)
  );
}

export function installChromiumIfNeeded() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && existsSync("/usr/bin/apt-get")) {
    spawnSync(
      "apt-get update -qq && (apt-get install -y -qq chromium-headless-shell || apt-get install -y -qq chromium)",
      {
        shell: true,
        stdio: "inherit",
        env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
      },
    );
  }
  if (!findChromium()) run("npx playwright install chromium");
}
