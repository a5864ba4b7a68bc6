import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { calls, says, user } from "../test-support/transcripts";
import { expectStatus, lastTurn } from "./conversation";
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
const fileOf = (name: string, content: unknown) => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify(content, null, 2)),
});

export async function failFromFile(page: Page): Promise<void> {
  await openStart(page, "/");
  await button(page, "A file of tools").click();
  await page.getByLabel("Tool files").setInputFiles(fileOf("shop.json", TOOLS));
  // In Firefox, Playwright's `fill` sets the value in a way that React does not notice.
  await page.getByRole("textbox", { name: "Question" }).pressSequentially(QUESTION);
  await page.keyboard.press("Enter");
  await expectStatus(page, "Completed");
}

export async function failFromLog(page: Page): Promise<void> {
  const messages = [
    user(QUESTION),
    ...calls("search_help", {}, { results: [] }),
    says("It is in Leeds."),
    user("Thanks"),
    says("You are welcome."),
  ];
  await openStart(page, "/");
  await button(page, "A log of a failure").click();
  await page
    .getByLabel("Transcript files")
    .setInputFiles(fileOf("log.json", { tools: TOOLS, messages }));
  await expect(page.getByRole("region", { name: "Diagnoses" })).toBeVisible();
}

const click = (control: Locator) => control.click();

/** Every start ends with these steps, which leave the diff open. `use` activates a control. */
export async function fixAndProve(page: Page, use = click): Promise<void> {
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
}

export async function fixedPatch(page: Page, use = click): Promise<string> {
  await fixAndProve(page, use);
  const downloading = page.waitForEvent("download");
  await use(button(page, "Download .patch"));
  return readFileSync(await (await downloading).path(), "utf8");
}
