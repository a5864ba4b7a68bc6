import type { Page } from "@playwright/test";
import { expect } from "./fixtures";

export const toolRow = (page: Page, name: string) =>
  page
    .getByRole("listbox", { name: "Tools" })
    .getByRole("option", { name: new RegExp(`^${name}\\b`) });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
export const description = (page: Page) =>
  page.getByRole("textbox", { name: "Description", exact: true });
export const editor = (page: Page) => page.getByRole("textbox", { name: /^Source of/ });
export const saveStatus = (page: Page) => page.getByRole("status", { name: "Saving" });
export const nextStep = (page: Page) => page.getByRole("region", { name: "Next step" });

export async function chooseInMenu(page: Page, menu: string | RegExp, item: string) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** As with the workbench, a click is lost until the scripts have taken over. */
export async function openStart(page: Page, url = "/start") {
  await page.goto(url, { waitUntil: "networkidle" });
}

/** The server's page shows before its scripts have taken over, and a click then is lost. */
export async function openWorkbench(page: Page, url = "/") {
  await page.goto(url);
  const isNewcomer = new URL(page.url()).pathname === "/";
  if (isNewcomer) await page.getByRole("link", { name: "Try the example" }).click();
  await expect(
    page.getByRole("separator", { name: "Resize the tool list", includeHidden: true }),
  ).toHaveAttribute("aria-valuenow");
}

export async function pasteAsProject(page: Page, text: string) {
  await openWorkbench(page);
  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByRole("textbox", { name: "Tools to import" }).fill(text);
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(page.getByRole("button", { name: "Project: Pasted tools" })).toBeVisible();
}

export async function replaceSource(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
