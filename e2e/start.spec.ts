import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { calls, says, user } from "../test-support/transcripts";
import { ask, expectStatus, lastTurn } from "./conversation";
import { expect, test } from "./fixtures";
import { description, nextStep, openStart } from "./workbench-page";

const parameters = { type: "object", properties: {} };
const TOOLS = [
  { name: "search_help", description: "Search the help about a parcel", parameters },
  { name: "get_shipment", description: "Carrier data", parameters },
].map((tool) => ({ type: "function", function: tool }));
const QUESTION = "Where is my parcel now?";
const FIX = "Tell where my parcel is now";

const click = (page: Page, name: string) => page.getByRole("button", { name }).first().click();
const fileOf = (name: string, content: unknown) => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify(content, null, 2)),
});

/** Every start ends with these steps. Resolves with the patch. */
async function fixAndProve(page: Page): Promise<string> {
  await click(page, "It should have called…");
  await page.getByRole("menuitem", { name: "get_shipment" }).click();
  await expect(description(page)).toBeFocused();
  await description(page).fill(FIX);
  await click(page, "Try again");
  await expect(lastTurn(page)).toContainText(/Before: search_help.*Now: get_shipment/);
  await click(page, "Prove it");
  await expect(nextStep(page)).toContainText("1 fixed");
  await expect(nextStep(page).getByRole("link", { name: "Add cases" })).toBeVisible();
  await click(page, "Apply to source…");
  const downloading = page.waitForEvent("download");
  await click(page, "Download .patch");
  return readFileSync(await (await downloading).path(), "utf8");
}

test("a file of tools leads to a patch, and the next visit opens its project", async ({ page }) => {
  await openStart(page, "/");
  await click(page, "A file of tools");
  await page.getByLabel("Tool files").setInputFiles(fileOf("shop.json", TOOLS));
  await ask(page, QUESTION);
  await expectStatus(page, "Completed");
  expect(await fixAndProve(page)).toContain(`+      "description": "${FIX}"`);

  await page.goto("/");
  await expect(page.getByRole("button", { name: "Project: shop" })).toBeVisible();
});

test("a log leads to a patch from the turn that failed, though more turns follow", async ({
  page,
}) => {
  const messages = [
    user(QUESTION),
    ...calls("search_help", {}, { results: [] }),
    says("It is in Leeds."),
    user("Thanks"),
    says("You are welcome."),
  ];
  await openStart(page, "/");
  await click(page, "A log of a failure");
  await page
    .getByLabel("Transcript files")
    .setInputFiles(fileOf("log.json", { tools: TOOLS, messages }));
  await expect(page.getByRole("region", { name: "Diagnoses" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Use a real model" })).toBeVisible();
  expect(await fixAndProve(page)).toContain(FIX);
});
