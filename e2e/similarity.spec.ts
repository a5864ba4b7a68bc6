import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { noDatasets, readDataset } from "../test-support/datasets";
import { expect, test } from "./fixtures";
import { chooseInMenu, description, openWorkbench, pasteAsProject } from "./workbench-page";

async function openMap(page: Page) {
  await chooseInMenu(page, "Tool actions", "Similarity map");
  const map = page.getByRole("dialog", { name: "Similarity map" });
  return {
    map,
    pairs: map.getByRole("list", { name: "Most alike pairs" }).getByRole("button"),
    selected: map.getByRole("region", { name: "Selected pair" }),
  };
}

test("shows look-alikes with their words, and leads to a description", async ({ page }) => {
  await openWorkbench(page);
  const { map, pairs, selected } = await openMap(page);
  await map.getByRole("searchbox").fill("send_email");
  await pairs.first().click();
  await expect(selected).toContainText(/Both use .*notification/);
  await expect(selected.getByRole("heading")).toHaveText([
    "send_email_notification",
    "send_notification_email",
  ]);
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);

  await map.getByTitle(/^get_order and list_orders:/).click();
  await selected.getByRole("button", { name: "Edit list_orders" }).click();
  await expect(map).toBeHidden();
  await expect(description(page)).toHaveValue("Get orders");
});

test("says so when no tools are alike", async ({ page }) => {
  const inputSchema = { type: "object" };
  await pasteAsProject(
    page,
    JSON.stringify([
      { name: "bake", inputSchema },
      { name: "sail", inputSchema },
    ]),
  );
  await expect((await openMap(page)).map).toContainText("No two tools read alike");
});

test("narrows a large catalogue to the neighbours of a pair", async ({ page }) => {
  test.skip(noDatasets, "Needs the data sets");
  // On one line, because Playwright is slow to fill in thousands.
  await pasteAsProject(page, readDataset("catalogues/github.json").replaceAll("\n", ""));
  const { map, pairs } = await openMap(page);
  const grid = map.getByRole("table", { name: "The 12 nearest of 117 tools" });
  await map.getByRole("searchbox").fill("search_orgs");
  await pairs.first().click();
  await expect(grid.getByRole("rowheader", { name: "search_users" })).toBeVisible();
});
