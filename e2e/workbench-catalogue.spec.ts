import { datasetPath, noDatasets } from "../test-support/datasets";
import { expect, test } from "./fixtures";
import { description, openWorkbench, toolRow } from "./workbench-page";

test("GitHub's 117 tools load, are found by the keyboard, and run", async ({ page }) => {
  test.skip(noDatasets, "WHETSTONE_DATASETS is not set");
  await openWorkbench(page);
  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByLabel("Tool files").setInputFiles(datasetPath("catalogues/github.json"));
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(page.getByRole("heading", { name: "117 tools" })).toBeVisible();

  await page.getByRole("searchbox", { name: "Filter tools" }).fill("list branches");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Tool name" })).toHaveValue("list_branches");
  await expect(description(page)).toBeFocused();

  await page.getByPlaceholder(/^Ask/).fill('List the branches of repo "widgets" with owner "acme"');
  await page.keyboard.press("Enter");
  await expect(page.getByText("1 call")).toBeVisible();
});

test("a thousand tools are all in reach, though few rows are drawn", async ({ page }) => {
  const tools = Array.from({ length: 1000 }, (_, index) => ({
    name: `read_sensor_${index}`,
    description: `Read sensor ${index}`,
    inputSchema: { type: "object" },
  }));
  await openWorkbench(page);
  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByLabel("Tool files").setInputFiles({
    name: "sensors.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(tools)),
  });
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(page.getByRole("heading", { name: "1,000 tools" })).toBeVisible();

  const list = page.getByRole("listbox", { name: "Tools" });
  await list.press("End");
  await expect(toolRow(page, "read_sensor_999")).toBeInViewport();
  await expect(description(page)).toHaveValue("Read sensor 999");
  expect(await list.getByRole("option").count()).toBeLessThan(50);
});
