import { expectStatus, lastTurn, row, share, test } from "./conversation";
import { expect } from "./fixtures";
import { openWorkbench } from "./workbench-page";

const QUESTION = "What's our churn rate this quarter?";

test("runs are listed, open on their own page, and continue in the workbench", async ({ page }) => {
  await openWorkbench(page);
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("link", { name: "Ask a question" }).click();
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  await page.getByRole("button", { name: "New conversation" }).click();
  await expect(page.getByRole("list", { name: "Questions to try" })).toBeVisible();

  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.getByRole("row", { name: QUESTION })).toContainText("Completed");
  await page.getByRole("link", { name: QUESTION }).click();
  await row(page, "get_customer").click();
  await page.getByRole("button", { name: "Edit this tool" }).click();
  await expect(page.getByRole("option", { selected: true, name: /get_customer/ })).toBeVisible();
  await expect(lastTurn(page).getByRole("heading")).toHaveText(QUESTION);
});

test("a link opens read-only, and forks into a workbench on the same server", async ({
  page,
  browser,
}) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  await expect(lastTurn(page)).toContainText("no LLM");

  const reader = await browser.newPage();
  await reader.goto(await share(page));
  await expect(row(reader, "get_customer")).toBeVisible();
  await expect(reader.getByRole("textbox")).toHaveCount(0);
  await reader.getByText("Tools offered").click();
  await expect(reader.getByRole("list", { name: "Tools offered" })).toContainText("get_metrics");

  await reader.getByRole("button", { name: "Fork into my workbench" }).click();
  await reader.getByRole("button", { name: "Try again" }).last().click();
  await expect(lastTurn(reader)).toContainText("No change");
  expect(new URL(reader.url()).pathname).not.toBe(new URL(page.url()).pathname);
  await reader.close();
});
