import { expectAccessible } from "./accessible";
import { expect, test } from "./fixtures";
import { openWorkbench, tab } from "./workbench-page";

test("a menu and a dialog are accessible, and a dialog gives the focus back", async ({ page }) => {
  await openWorkbench(page);
  await tab(page, "Run").click();
  await expect(page.getByRole("button", { name: "Run tool" })).toBeVisible();
  await page.getByRole("button", { name: /^Project:/ }).click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Paste or import" }).click();
  await expect(page.getByRole("textbox", { name: "Tools to import" })).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Paste or import" })).toBeFocused();
});

test("a dialog stays in view when the screen narrows to another panel", async ({ page }) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: /^Variant:/ }).click();
  await page.getByRole("menuitem", { name: "Rename…" }).click();
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("region", { name: "Selected tool" })).toBeHidden();
});

test("a chosen theme outranks the system's, and is there before any script loads", async ({
  page,
  expectedErrors,
}) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: "Theme" }).press("Enter");
  await expect(page.getByRole("menuitemradio", { name: "System" })).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");

  expectedErrors.push(/ERR_FAILED/);
  await page.route("**/*.js", (route) => route.abort());
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(27, 26, 25)");
});

test("a border moves by dragging and by key, and stays where it was put", async ({ page }) => {
  await openWorkbench(page);
  const border = page.getByRole("separator", { name: "Resize the tool list" });
  await border.hover();
  await page.mouse.down();
  await page.mouse.move(360, 400);
  await page.mouse.up();
  await border.press("ArrowRight");
  await page.reload();
  await expect(border).toHaveAttribute("aria-valuenow", "27");
  const list = await page.getByRole("region", { name: "Tool list" }).boundingBox();
  expect(list?.width).toBeCloseTo(0.27 * 1440, -1);
});
