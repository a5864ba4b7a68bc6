import type { Locator } from "@playwright/test";
import { expectStatus } from "./conversation";
import { expect, test } from "./fixtures";
import { button, FIX, failFromFile, failFromLog, fixedPatch, QUESTION, TOOLS } from "./main-path";
import { openStart } from "./workbench-page";

test("a file of tools leads to a patch, and the next visit opens its project", async ({ page }) => {
  await failFromFile(page);
  expect(await fixedPatch(page)).toContain(`+      "description": "${FIX}"`);

  await page.goto("/");
  await expect(page.getByRole("button", { name: "Project: shop" })).toBeVisible();
});

test("a log leads to a patch from the turn that failed, though more turns follow", async ({
  page,
}) => {
  await failFromLog(page);
  await expect(page.getByRole("region", { name: "Use a real model" })).toBeVisible();
  expect(await fixedPatch(page)).toContain(FIX);
});

test("the keyboard alone leads from the first screen to a patch", async ({ page }) => {
  const MOST_PRESSES = 60;
  async function reach(control: Locator): Promise<void> {
    await expect(control).toBeEnabled();
    const key = (await control.getAttribute("role")) === "menuitem" ? "ArrowDown" : "Tab";
    const hasFocus = () => control.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < MOST_PRESSES && !(await hasFocus()); presses++)
      await page.keyboard.press(key);
    await expect(control).toBeFocused();
  }
  async function use(control: Locator): Promise<void> {
    await reach(control);
    await page.keyboard.press("Enter");
  }

  await openStart(page, "/");
  await use(button(page, "A file of tools"));
  await reach(page.getByRole("textbox", { name: "Tools to import" }));
  await page.keyboard.insertText(JSON.stringify(TOOLS));
  await use(button(page, "Open as a new project"));
  await reach(page.getByRole("textbox", { name: "Question" }));
  await page.keyboard.type(`${QUESTION}\n`);
  await expectStatus(page, "Completed");
  expect(await fixedPatch(page, use)).toContain(FIX);
});
