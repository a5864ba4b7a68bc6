import type { Page } from "@playwright/test";
import { LOST_PARCEL } from "../test-support/transcripts";
import { ask, lastTurn, row, SHOP_TOOLS, test } from "./conversation";
import { expect } from "./fixtures";
import { chooseInMenu, description, nextStep, pasteAsProject } from "./workbench-page";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const side = (page: Page, name: string) => page.getByRole("region", { name: `Run ${name}` });
const differences = (page: Page) => page.getByRole("table", { name: "Differences" });

test("a dropped file of many lines joins the project, and a failure in it becomes a case", async ({
  page,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  const lines = Array.from({ length: 40 }, (_, index) =>
    index === 6 ? "{oops" : JSON.stringify(LOST_PARCEL),
  );
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "log.jsonl"));
    document.body.dispatchEvent(
      new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, lines.join("\n"));
  await button(page, "Import and diagnose").click();
  await expect(page.getByRole("dialog")).toContainText("Imported 39 transcripts");
  await expect(page.getByRole("dialog")).toContainText("log.jsonl, line 7: It is not valid JSON");
  await page
    .getByRole("listitem")
    .filter({ hasText: "Answer from nothing" })
    .getByRole("button", { name: "39 runs" })
    .click();
  await page.getByRole("link", { name: "Where is my parcel A-1042?" }).first().click();
  await expect(page.getByRole("region", { name: "Diagnoses" })).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();

  await button(page, "It should have called…").last().click();
  await page.getByRole("menuitem", { name: "check_stock" }).click();
  await expect(description(page)).toHaveValue("Count the units in stock");
  await expect(lastTurn(page).getByRole("heading")).toHaveText("Where is my parcel A-1042?");
  await expect(nextStep(page)).toContainText("1 case");
});

test("a diagnosis turns a guard on, and a fork takes another result", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider(({ results }) =>
    results.length === 0
      ? { calls: [{ name: "check_stock", arguments: { sku: "A" } }] }
      : { text: `Saw ${results}` },
  );
  await page.getByRole("button", { name: /^Guards/ }).click();
  await page.getByRole("radio", { name: "Naive" }).check();
  await page.keyboard.press("Escape");
  await ask(page, "Stock?");
  await button(page, "Turn on Retry").click();
  await expect(page.getByText("Retry is on for the next run")).toBeVisible();

  await row(page, "check_stock").click();
  await button(page, "Change result…").click();
  await page.getByRole("textbox", { name: "Result" }).fill("plenty");
  await page.getByRole("checkbox", { name: "Send it as an error" }).uncheck();
  await button(page, "Rerun and compare").click();
  await expect(side(page, "B")).toContainText(/Reused.*Saw plenty/);
  await page.reload();
  await expect(differences(page)).toContainText(
    /Retry\s*off\s*on.*diverge at step 1: different results/,
  );
  await expect(side(page, "B").getByRole("region", { name: "Diagnoses" })).toBeHidden();
});

test("one question goes to two variants at once, over one stream", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await useProvider(async ({ body }) => {
    await released;
    return { text: JSON.stringify(body).includes("Reworded") ? "The new way." : "The old way." };
  });
  await description(page).fill("Reworded");
  const streams: string[] = [];
  page.on(
    "request",
    (request) => request.resourceType() === "eventsource" && streams.push(request.url()),
  );
  await chooseInMenu(page, /^Variant:/, "Ask two variants or models…");
  await page.getByRole("textbox", { name: "Question for both" }).fill("Which way?");
  await button(page, "Ask both").click();

  await expect(button(page, "Stop")).toHaveCount(2);
  release();
  await expect(differences(page)).toContainText(/a different answer\s*The old way.\s*The new way./);
  expect(streams).toHaveLength(1);
});
