import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessible";
import { ask, expectStatus } from "./conversation";
import { expect, test } from "./fixtures";
import { description, nextStep, openWorkbench, pasteAsProject } from "./workbench-page";

const dialog = (page: Page, name: string | RegExp) => page.getByRole("dialog", { name });
const searchBox = (page: Page) => dialog(page, "Commands").getByRole("combobox");

async function command(page: Page, words: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await expect(searchBox(page)).toBeFocused();
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  await expect(dialog(page, "Commands")).toBeHidden();
}

test("the palette reaches tools, pages, projects and actions by keys alone", async ({ page }) => {
  await pasteAsProject(page, '[{"name": "ping", "inputSchema": {"type": "object"}}]');
  await command(page, "support");
  await expect(page.getByRole("button", { name: "Project: Support desk" })).toBeVisible();

  await command(page, "metrics");
  await expect(description(page)).toBeFocused();
  await page.keyboard.type("?");
  await expect(description(page)).toHaveValue("Get numbers for the dashboard?");

  await command(page, "call log");
  await expect(page).toHaveURL(/insights\/calls$/);
  await command(page, "undo");
  // From another page, the action waits for the workbench.
  await command(page, "guards");
  await expect(dialog(page, "Guards")).toBeVisible();
  await expect(description(page)).toHaveValue("Get numbers for the dashboard");

  await command(page, "lint");
  await expect(dialog(page, /findings/i)).toBeVisible();
  await page.keyboard.press("Escape");
  await command(page, "run cases");
  await expect(nextStep(page)).toContainText("of 150 cases pass");
  await command(page, "dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("on a phone it opens by a button, and offers only what can be done", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openWorkbench(page);
  await page.getByRole("button", { name: "Commands" }).click();
  await expect(page.getByRole("option", { name: "Export" })).toBeVisible();
  await expectAccessible(page);
  await searchBox(page).fill("share this");
  await expect(dialog(page, "Commands")).toContainText("No action, page, tool or project");
  await page.keyboard.press("Escape");

  await ask(page, "Show the invoices for Acme Robotics");
  await expectStatus(page, "Completed");
  await page.getByRole("tab", { name: "Tools" }).click();
  await page.getByRole("button", { name: "Commands" }).click();
  await page.getByRole("option", { name: "Share this run" }).click();
  await expect(page.getByRole("button", { name: "Create link" })).toBeVisible();
});

test("the sheet of shortcuts opens by its key, and from the palette", async ({ page }) => {
  await openWorkbench(page);
  const sheet = dialog(page, "Keyboard shortcuts");
  await page.keyboard.press("?");
  await expect(sheet).toContainText("Run the casesCtrl Shift Enter");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(sheet).toBeHidden();
  await command(page, "help");
  await expect(sheet).toBeVisible();
});
