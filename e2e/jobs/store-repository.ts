import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { command } from "../../test-support/command";
import { test as base, expect } from "../fixtures";
import { chooseInMenu, description, toolRow } from "../workbench-page";

/** The user's own repository: a shop's agent with 30 tools. Its commands run beside `tools.ts`. */
export type Repository = {
  path: (file: string) => string;
  git: (...words: string[]) => string;
  whetstone: (line: string) => ReturnType<typeof command>;
};

export const test = base.extend<{ repository: Repository }>({
  repository: async ({ server }, use) => {
    const root = mkdtempSync(join(tmpdir(), "whetstone-"));
    cpSync(join(import.meta.dirname, "store"), root, { recursive: true });
    execFileSync("git", ["init", "--quiet"], { cwd: root });
    const cwd = join(root, "src/agent");
    const git = (...words: string[]) => execFileSync("git", words, { cwd, encoding: "utf8" });
    git("add", "--all");
    const env = { WHETSTONE_DATA_DIR: join(server.dataDir, "ci") };
    await use({
      path: (file) => join(root, file),
      git,
      whetstone: (line) => command(line.split(" "), env, cwd),
    });
    rmSync(root, { recursive: true, force: true });
  },
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export async function chooseFiles(page: Page, ...paths: string[]) {
  await button(page, "Paste or import").click();
  await page.getByLabel("Tool files").setInputFiles(paths);
}

export async function openStore(page: Page, { path }: Repository) {
  await chooseFiles(page, path("src/agent/tools.ts"), path("src/lib/schemas.ts"));
  await button(page, "Open as a new project").click();
  await expect(toolRow(page, "getOrder")).toBeVisible();
}

export async function describeTool(page: Page, name: string, text: string) {
  await page.getByRole("searchbox").fill(name);
  await toolRow(page, name).click();
  await description(page).fill(text);
}

/** Clicks, and saves what that downloads in the folder under its own name. */
export async function saveDownload(page: Page, name: string, folder: string): Promise<string> {
  const downloading = page.waitForEvent("download");
  await button(page, name)
    .or(page.getByRole("link", { name, exact: true }))
    .last()
    .click();
  const download = await downloading;
  const path = join(folder, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** With the diff on the screen, downloads it and applies it to the repository. */
export async function applyPatch(page: Page, { git, path }: Repository) {
  git("apply", await saveDownload(page, "Download .patch", path(".")));
}

export const chooseInVariantMenu = (page: Page, name: string) =>
  chooseInMenu(page, /^Variant:/, name);
