import type { Page } from "@playwright/test";
import type { MockProvider } from "../test-support/mock-provider";
import { VAGUE_CASES, VAGUE_TOOLS } from "../test-support/vague-tools";
import { expect } from "./fixtures";
import { pasteAsProject } from "./workbench-page";

export const goTo = (page: Page, name: string) =>
  page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
export const verdict = (page: Page) => page.getByRole("region", { name: "Verdict" });
export const unfoldSetup = (page: Page) => page.getByText("Variants, models, guards").click();
export const expectStatus = (page: Page, status: string) =>
  expect(page.getByRole("status", { name: "Status" })).toHaveText(status, { timeout: 60_000 });

export async function runExperiment(page: Page, status = "Completed") {
  await page.getByRole("button", { name: "Run experiment" }).click();
  await expectStatus(page, status);
}

export async function pasteCases(page: Page, text: string) {
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("textbox", { name: "Cases to import" }).fill(text);
  await page.getByRole("button", { name: /^Add [\d,]+ cases?$/ }).click();
}

/** A project on which the optimizer gains with any split of the cases. */
export async function openVagueProject(page: Page) {
  await pasteAsProject(page, VAGUE_TOOLS);
  await goTo(page, "Cases");
  await pasteCases(page, VAGUE_CASES.map((each) => JSON.stringify(each)).join("\n"));
  await expect(page.getByRole("status", { name: "Count" })).toHaveText("42 cases");
}

/** In the model form that is open. */
export async function chooseMock(page: Page, provider: MockProvider) {
  await page.getByLabel("Provider").selectOption("OpenAI-compatible");
  await page.getByLabel("Base URL").fill(provider.url);
  await page.getByLabel("Base URL").press("Enter");
  await page.getByLabel("Model id").fill("mock");
  await page.getByLabel("Base URL").click();
  await page.keyboard.press("Escape");
}
