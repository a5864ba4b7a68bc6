import { expectStatus, lastTurn, row, share, test } from "./conversation";
import { expect } from "./fixtures";
import { openWorkbench } from "./workbench-page";

const QUESTION = "What's our churn rate this quarter?";

test("a newcomer sees a run go wrong, fixes a description, and shares the run", async ({
  page,
  browser,
}) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  await expect(row(page, "get_customer")).toBeVisible();
  await expect(row(page, "get_metrics")).toHaveCount(0);
  await expect(lastTurn(page)).toContainText("no LLM");
  await expect(page.getByRole("region", { name: "Answer" })).toContainText(
    "failed: customer is required",
  );
  await expect(page.getByRole("region", { name: "Diagnoses" })).toContainText(
    "may be the wrong tool",
  );

  await page.getByRole("option", { name: /get_metrics/ }).click();
  const description = page.getByRole("textbox", { name: "Description", exact: true });
  await description.fill("Get company-wide churn rate and revenue for a month, quarter or year");
  await description.press("ControlOrMeta+Enter");
  await expect(lastTurn(page)).toContainText(/Before: get_customer.*Now: get_metrics/);
  await expect(page.getByRole("article", { name: "Turn" })).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Answer" })).toContainText(/churn/i);

  const link = await share(page);
  const profile = await browser.newContext();
  const reader = await profile.newPage();
  await reader.goto(link);
  await expect(row(reader, "get_metrics")).toBeVisible();
  await expect(reader.getByRole("textbox")).toHaveCount(0);
  await reader.getByText("Tools offered").click();
  await expect(reader.getByRole("list", { name: "Tools offered" })).toContainText("company-wide");

  await reader.getByRole("button", { name: "Fork into my workbench" }).click();
  await reader.getByRole("button", { name: "Try again" }).last().click();
  await expect(lastTurn(reader)).toContainText("No change");
  expect(new URL(reader.url()).pathname).not.toBe(new URL(page.url()).pathname);

  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveCount(0);
  expect((await reader.goto(link))?.status()).toBe(404);
  await expect(reader.getByText("It was revoked")).toBeVisible();
  await profile.close();
});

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

test.describe("on a server with an access token", () => {
  test.use({ env: { WHETSTONE_ACCESS_TOKEN: "a-long-token-for-this-test" } });

  test("a reader without it can inspect and download a run, but not fork it", async ({
    page,
    browser,
  }) => {
    await page.goto("/");
    await page.getByLabel("Access token").fill("a-long-token-for-this-test");
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: QUESTION }).click();
    await expectStatus(page, "Completed");

    const reader = await browser.newPage();
    await reader.goto(await share(page), { waitUntil: "networkidle" });
    await row(reader, "Model step 1").click();
    await reader.getByRole("tab", { name: "Request" }).click();
    await expect(reader.getByRole("figure", { name: "Request" })).toContainText(QUESTION);
    await expect(reader.getByRole("button", { name: /Fork/ })).toHaveCount(0);
    const download = reader.waitForEvent("download");
    await reader.getByRole("link", { name: "Download" }).click();
    expect((await download).suggestedFilename()).toMatch(/\.whetstone\.json$/);
    await reader.close();
  });
});
