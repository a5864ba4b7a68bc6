import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { ask, expectStatus, lastTurn } from "./conversation";
import { expect } from "./fixtures";
import { description, nextStep, openStart } from "./workbench-page";

const parameters = { type: "object", properties: {} };
export const TOOLS = [
  { name: "search_help", description: "Search the help about a parcel", parameters },
  { name: "get_shipment", description: "Carrier data", parameters },
].map((tool) => ({ type: "function", function: tool }));
export const QUESTION = "Where is my parcel now?";
export const FIX = "Tell where my parcel is now";

export const button = (page: Page, name: string) => page.getByRole("button", { name }).first();
export const fileOf = (name: string, content: unknown) => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify(content, null, 2)),
});

export async function failFromFile(page: Page): Promise<void> {
  await openStart(page, "/");
  await button(page, "A file of tools").click();
  await page.getByLabel("Tool files").setInputFiles(fileOf("shop.json", TOOLS));
  await ask(page, QUESTION);
  await expectStatus(page, "Completed");
}

/** Every start ends with these steps. `use` activates a control. Resolves with the patch. */
export async function fixAndProve(
  page: Page,
  use = (control: Locator) => control.click(),
): Promise<string> {
  await use(button(page, "It should have called…"));
  await use(page.getByRole("menuitem", { name: "get_shipment" }));
  await expect(description(page)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(FIX);
  await use(button(page, "Try again"));
  await expect(lastTurn(page)).toContainText(/Before: search_help.*Now: get_shipment/);
  await use(button(page, "Prove it"));
  await expect(nextStep(page)).toContainText("1 fixed");
  await expect(nextStep(page).getByRole("link", { name: "Add cases" })).toBeVisible();
  await use(button(page, "Apply to source…"));
  const downloading = page.waitForEvent("download");
  await use(button(page, "Download .patch"));
  return readFileSync(await (await downloading).path(), "utf8");
}
