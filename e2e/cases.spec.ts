import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { datasetPath, noDatasets, readDatasetLines } from "../test-support/datasets";
import { expectAccessible } from "./accessible";
import { ask, expectStatus } from "./conversation";
import { goTo, pasteCases } from "./experiment-page";
import { expect, test } from "./fixtures";
import { openWorkbench, saveStatus } from "./workbench-page";

const count = (page: Page) => page.getByRole("status", { name: "Count" });
const filter = (page: Page) => page.getByRole("searchbox", { name: "Filter cases" });
const table = (page: Page) => page.getByRole("table", { name: "Cases", exact: true });

async function openCases(page: Page) {
  await openWorkbench(page);
  await goTo(page, "Cases");
  await expect(count(page)).toHaveText("150 cases");
}

async function exported(page: Page): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  return readFile(await (await download).path(), "utf8");
}

test("a case is written with every condition, exported, deleted and imported again", async ({
  page,
}) => {
  await openCases(page);
  await expect(table(page).getByText("model-labelled").first()).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add a case" }).click();
  await page.getByRole("textbox", { name: "Question" }).fill("Refund the zebra order");
  await page.getByRole("button", { name: "Add an earlier turn" }).click();
  await page.getByLabel("The user said").fill("It is ORD-1017");
  await page.getByLabel("The model replied").fill("Noted");
  await page.getByRole("combobox", { name: "Tool 1" }).selectOption("get_order");
  await page.getByRole("button", { name: "Add a call" }).click();
  await page.getByRole("combobox", { name: "Tool 2" }).selectOption("refund_order");
  await page.getByLabel("In this order").check();
  await page.getByText("More conditions").click();
  await page.getByRole("combobox", { name: "Must not call" }).selectOption("cancel_subscription");
  await page.getByLabel("The answer must contain").fill("refunded\n\n");
  await page.getByLabel("Arguments of tool 2").fill("{order_id: 1}");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not JSON");
  await expectAccessible(page);
  await page.getByLabel("Arguments of tool 2").fill('{"order_id": "ORD-1017"}');
  await page.getByRole("button", { name: "Save" }).click();

  await filter(page).fill("ZEBRA");
  await expect(count(page)).toHaveText("1 of 151 cases");
  const file = await exported(page);
  expect(JSON.parse(file)).toMatchObject({
    history: [{ text: "It is ORD-1017" }, { parts: [{ text: "Noted" }] }],
    expect: [{ tool: "get_order" }, { tool: "refund_order", arguments: { order_id: "ORD-1017" } }],
    ordered: true,
    forbidden: ["cancel_subscription"],
    answer: ["refunded"],
  });
  await page.getByRole("button", { name: "Delete this case" }).click();
  await expect(count(page)).toHaveText("0 of 150 cases");
  await expect(saveStatus(page)).toHaveText("Saved");
  await pasteCases(page, file);
  await expect(count(page)).toHaveText("1 of 151 cases");
  expect(JSON.parse(await exported(page))).toEqual({ ...JSON.parse(file), id: expect.any(String) });
});

test("a run is kept as a case in one click, and corrected in one more", async ({ page }) => {
  await openWorkbench(page);
  await ask(page, "What's our churn rate among zebras?");
  await expectStatus(page, "Completed");
  await page.getByRole("button", { name: "Keep as a case" }).click();
  await page.getByRole("button", { name: "Change", exact: true }).click();
  await page.getByRole("combobox", { name: "Tool 1" }).selectOption("get_metrics");
  await page.getByRole("button", { name: "Save" }).click();
  await goTo(page, "Cases");
  await filter(page).fill("zebras");
  await expect(table(page).getByRole("row", { name: /zebras/ })).toContainText("get_metrics");
});

test("thousands of pasted cases scroll and filter, and a bad row is named", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/400/);
  await openCases(page);
  await page.getByRole("button", { name: "Import" }).click();
  await page
    .getByRole("textbox", { name: "Cases to import" })
    .fill('{"prompt": "Hi", "expect": [{"tool": "get_ordr"}]}');
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    /:1: There is no tool "get_ordr"/,
  );
  await page.getByLabel("Case files").setInputFiles({
    name: "excel.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("prompt,tool\r\nWhere is Café Müller's parcel?,get_order", "latin1"),
  });
  await expect(
    page.getByRole("dialog").getByText(/excel.csv is not UTF-8.*CSV UTF-8/),
  ).toBeVisible();
  const rows = Array.from({ length: 5_000 }, (_, at) => `Where is parcel ${at}?,get_order`);
  await page.getByLabel("Case files").setInputFiles({
    name: "cases.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(["prompt,tool", ...rows].join("\r\n")),
  });
  await page.getByRole("button", { name: "Add 5,000 cases" }).click();
  await expect(count(page)).toHaveText("5,150 cases");
  expect(await table(page).getByRole("row").count()).toBeLessThan(60);
  await table(page)
    .locator("..")
    .evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(page.getByRole("button", { name: "Where is parcel 4999?" })).toBeInViewport();
  await filter(page).fill("parcel 4321");
  await expect(page.getByRole("button", { name: "Where is parcel 4321?" })).toBeInViewport();
  await page.getByRole("button", { name: "Undo adding 5,000 cases" }).click();
  await expect(count(page)).toHaveText("0 of 150 cases");
});

test("a BFCL file is joined by its answers, which have the same name", async ({
  page,
  expectedErrors,
}) => {
  test.skip(noDatasets, "WHETSTONE_DATASETS is not set");
  expectedErrors.push(/400/);
  await openCases(page);
  await page.getByRole("button", { name: "Import" }).click();
  for (const folder of ["bfcl", "bfcl/possible_answer"]) {
    await page
      .getByLabel("Case files")
      .setInputFiles(datasetPath(`${folder}/BFCL_v4_multiple.json`));
  }
  const { length } = readDatasetLines("bfcl/BFCL_v4_multiple.json");
  await page.getByRole("button", { name: `Add ${length} cases` }).click();
  await filter(page).fill("data set accepted values");
  await expect(count(page)).toHaveText(`${length} of ${length + 150} cases`);
});
