import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { datasetPath, noDatasets, readDatasetLines } from "../test-support/datasets";
import { startMockProvider } from "../test-support/mock-provider";
import { expectAccessible } from "./accessible";
import { ask, expectStatus } from "./conversation";
import { chooseMock, goTo, pasteCases } from "./experiment-page";
import { expect, test } from "./fixtures";
import { openWorkbench, pasteAsProject, saveStatus } from "./workbench-page";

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
  await page.getByLabel("Arguments of tool 2").fill("{orderId: 1}");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not JSON");
  await expectAccessible(page);
  await page.getByLabel("Arguments of tool 2").fill('{"orderId": "ORD-1017"}');
  await page.getByRole("button", { name: "Save" }).click();

  await filter(page).fill("ZEBRA");
  await expect(count(page)).toHaveText("1 of 151 cases");
  const file = await exported(page);
  expect(JSON.parse(file)).toMatchObject({
    history: [{ text: "It is ORD-1017" }, { parts: [{ text: "Noted" }] }],
    expect: [{ tool: "get_order" }, { tool: "refund_order", arguments: { orderId: "ORD-1017" } }],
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

const ORDER_TOOLS = JSON.stringify(
  [
    ["get_order", "Look up where an order is."],
    ["refund", "Pay back the money for an order."],
  ].map(([name, description]) => ({
    name,
    description,
    parameters: { type: "object", properties: { id: {} }, required: ["id"] },
  })),
);
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });

test("a project with no cases has a measured result after three clicks", async ({ page }) => {
  await pasteAsProject(page, ORDER_TOOLS);
  await button(page, "Draft cases").click();
  await button(page, "Use starter cases").click();
  await expect(page.getByRole("status", { name: "Estimate of the run" })).toContainText("no cost");
  await expectAccessible(page);
  await button(page, "Add and run 4 cases").click();
  await expect(page.getByText(/\d of 4 cases pass/)).toBeVisible();
});

test("a conversation is written with a past call, a matcher, a later turn and a judged rubric", async ({
  page,
}) => {
  const provider = await startMockProvider([{ text: "It is polite.\nPASS" }]);
  await pasteAsProject(page, ORDER_TOOLS);
  await goTo(page, "Cases");
  await button(page, "Add a case").click();
  await page.getByRole("textbox", { name: "Question" }).fill("Look up where order A-17 is");
  await button(page, "Add an earlier turn").click();
  await page.getByLabel("The user said").fill("And order 3?");
  await page.getByLabel("The model replied").fill("It was sent");
  await button(page, "Add an earlier call").click();
  await page.getByLabel("With the arguments").fill('{"id": 3}');
  await page.getByLabel("The tool returned").fill('{"sent": true}');
  await page.getByLabel("Arguments of tool 1").fill('{"order": 1}');
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("order");
  await page.getByLabel("Arguments of tool 1").clear();
  await page.getByLabel("Check an argument").selectOption("id contains…");
  await page.keyboard.type("17");
  await button(page, "Add a later turn").click();
  await page.keyboard.type("Thanks!");
  const later = page.getByRole("group", { name: "Turn 2" });
  await later.getByText("More conditions").click();
  await later.getByLabel("Rubric for the answer").fill("Is polite");
  await button(page, "Choose a model").click();
  await chooseMock(page, provider);
  await expectAccessible(page);
  await button(page, "Save").click();

  expect(JSON.parse(await exported(page))).toMatchObject({
    history: [
      { text: "And order 3?" },
      { parts: [{ name: "get_order", arguments: '{"id": 3}' }] },
      { results: [{ name: "get_order", content: { sent: true } }] },
      { parts: [{ text: "It was sent" }] },
    ],
    expect: [{ tool: "get_order", arguments: { id: { $contains: "17" } } }],
    followUps: [{ prompt: "Thanks!", expect: [], rubric: "Is polite" }],
  });
  await goTo(page, "Workbench");
  await button(page, "Run cases").click();
  // The judge may cost money, so the run waits behind its estimate.
  await page.getByRole("dialog").locator(button(page, "Run cases")).click();
  await expect(page.getByText(/Rubrics are model-judged, by .*mock/)).toBeVisible();
  expect(provider.requests[0].text).toContain("Is polite");
  await provider.close();
});

test("a workbook is imported once, and no click deletes more than was meant", async ({ page }) => {
  await pasteAsProject(page, ORDER_TOOLS);
  await goTo(page, "Cases");
  const choose = async () => {
    await button(page, /^Import$/).click();
    await page.getByLabel("Case files").setInputFiles("test-support/spreadsheets/cases.xlsx");
    await expect(page.getByText(/Left out cases.xlsx, sheet "Notes"/)).toBeVisible();
  };
  await choose();
  await button(page, "Add 4 cases").click();
  await button(page, "Delete this case").first().dblclick();
  await expect(count(page)).toHaveText("3 cases");
  await choose();
  await expect(page.getByText("Left out 3 cases that the project already has.")).toBeVisible();
  await button(page, "Add 1 case").click();
  await button(page, "Delete all").click();
  await page.getByRole("dialog", { name: "Delete 4 cases?" }).getByText("Cancel").click();
  await expect(count(page)).toHaveText("4 cases");
});
