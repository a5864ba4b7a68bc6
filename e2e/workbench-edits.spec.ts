import { expect, test } from "./fixtures";
import {
  description,
  editor,
  openWorkbench,
  pasteAsProject,
  replaceSource,
  saveStatus,
  tab,
  toolRow,
} from "./workbench-page";

const listOf = (...tools: [string, string][]) =>
  JSON.stringify(
    tools.map(([name, description]) => ({ name, description, inputSchema: { type: "object" } })),
  );

test("a fix is applied in one click, and undone and redone from the keyboard", async ({ page }) => {
  await pasteAsProject(
    page,
    listOf(
      ["get_user", "A user"],
      ["list_users", "Users"],
      ["create_team", "Add one"],
      ["deleteTeam", "Remove one"],
    ),
  );
  await toolRow(page, "deleteTeam").click();
  await page
    .getByRole("list", { name: "Findings" })
    .getByRole("button", { name: "Rename to snake_case" })
    .click();
  await expect(toolRow(page, "delete_team")).toBeVisible();
  await expect(page.getByRole("button", { name: "Variant: Draft, 1 edit" })).toBeVisible();

  await page.keyboard.press("ControlOrMeta+z");
  await expect(toolRow(page, "deleteTeam")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(toolRow(page, "delete_team")).toBeVisible();
});

test("a rule is turned off for a tool, and back on", async ({ page }) => {
  await pasteAsProject(page, listOf(["get_user", ""]));
  const finding = page.getByRole("button", { name: /no description/i, expanded: false });
  await finding.click();
  await expect(page.getByText("Why it matters.")).toBeVisible();
  await page.getByRole("button", { name: "Turn off for this tool" }).click();
  await expect(page.getByText("Why it matters.")).toBeHidden();
  await page.getByText("1 rule turned off").click();
  await page.getByRole("button", { name: "Turn on" }).click();
  await expect(finding).toBeVisible();
});

test("edits belong to their variant, and can be reverted", async ({ page }) => {
  await pasteAsProject(page, listOf(["get_user", "As written"]));
  const variants = page.getByRole("button", { name: /^Variant:/ });
  await description(page).fill("Sharper");
  await expect(page.getByText("Was: As written")).toBeVisible();
  await variants.click();
  await page.getByRole("menuitem", { name: "New variant" }).click();
  await expect(description(page)).toHaveValue("As written");
  await variants.click();
  await page.getByRole("menuitemradio", { name: "Draft" }).click();
  await expect(description(page)).toHaveValue("Sharper");
  await page.getByRole("button", { name: "Revert the description" }).click();
  await expect(description(page)).toHaveValue("As written");
});

test("an edit whose source has changed is a conflict for the user to settle", async ({ page }) => {
  await pasteAsProject(page, listOf(["get_user", "As written"]));
  await description(page).fill("Mine");
  await tab(page, "Source").click();
  await replaceSource(page, listOf(["get_user", "Rewritten"]));
  await tab(page, "Describe").click();
  await expect(description(page)).toHaveValue("Rewritten");
  await page.getByRole("button", { name: "Keep my text" }).click();
  await expect(description(page)).toHaveValue("Mine");
  await expect(page.getByText("Was: Rewritten")).toBeVisible();
});

test("a reload shows an edit whose save landed while the page was on its way", async ({ page }) => {
  await openWorkbench(page);
  await toolRow(page, "get_metrics").click();
  await expect(page).toHaveURL(/tool=get_metrics/);
  const stale = await page.request.get(page.url());
  await page.route(page.url(), async (route) => {
    if (!route.request().isNavigationRequest()) return route.continue();
    await page.waitForEvent("requestfinished", (request) =>
      request.url().endsWith("/projects/save"),
    );
    await new Promise((resolve) => setTimeout(resolve, 300));
    await route.fulfill({ response: stale });
  });
  await description(page).fill("Saved in passing");
  await page.reload();
  await expect(description(page)).toHaveValue("Saved in passing");
  await expect(saveStatus(page)).toHaveText("Saved");
});

test("a reload right after typing loses nothing, nor does a narrow window", async ({
  page,
  browser,
}) => {
  await openWorkbench(page);
  await toolRow(page, "get_customer").click();
  await page.getByRole("switch", { name: "Enabled" }).uncheck();
  await toolRow(page, "get_metrics").click();
  await expect(page).toHaveURL(/tool=get_metrics/);
  await description(page).fill("Typed a moment ago");
  await page.reload();
  await expect(description(page)).toHaveValue("Typed a moment ago");
  await expect(toolRow(page, "get_customer")).toContainText("disabled");
  await expect(saveStatus(page)).toHaveText("Saved");

  const elsewhere = await browser.newPage();
  await elsewhere.goto(page.url());
  await expect(description(elsewhere)).toHaveValue("Typed a moment ago");
  await elsewhere.close();

  await tab(page, "Run").click();
  await page.getByRole("combobox", { name: /^period / }).selectOption("year");
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(toolRow(page, "get_metrics")).toBeHidden();
  await tab(page, "Tools").click();
  await expect(toolRow(page, "get_metrics")).toBeVisible();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(page.getByRole("combobox", { name: /^period / })).toHaveValue("year");
});

test("leaving for another page and coming back keeps what was typed", async ({ page }) => {
  await openWorkbench(page);
  await tab(page, "Source").click();
  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.type("// kept ");
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page).toHaveURL(/settings/);
  await page.goBack();
  await tab(page, "Source").click();
  await editor(page).press("ControlOrMeta+Home");
  await expect(editor(page)).toContainText("// kept");
  await expect(saveStatus(page)).toHaveText("Saved");
});

test("a failed save keeps the text, says so, and recovers", async ({
  page,
  context,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_INTERNET_DISCONNECTED/);
  await openWorkbench(page);
  await context.setOffline(true);
  await description(page).fill("Written offline");
  await expect(page.getByText("not saved yet")).toBeVisible();
  await expect(description(page)).toHaveValue("Written offline");
  await context.setOffline(false);
  await expect(saveStatus(page)).toHaveText("Saved");
  await expect(page.getByText("The list may be out of date")).toBeHidden();
});

test("two tabs cannot overwrite each other unseen", async ({ page, context }) => {
  const other = await context.newPage();
  await openWorkbench(other);
  await openWorkbench(page);
  await description(other).fill("From the other tab");
  await expect(saveStatus(other)).toHaveText("Saved");
  await description(page).fill("From this tab");
  await page.getByRole("button", { name: "Overwrite it with mine" }).click();
  await expect(saveStatus(page)).toHaveText("Saved");

  await description(other).fill("From the other tab, again");
  await other.getByRole("button", { name: "Load the other version" }).click();
  await expect(description(other)).toHaveValue("From this tab");
});

test("a project is renamed and deleted", async ({ page }) => {
  await pasteAsProject(page, listOf(["get_user", "A user"]));
  await page.getByRole("button", { name: /^Project:/ }).click();
  await page.getByRole("menuitem", { name: "Rename…" }).click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("Short-lived");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Project: Short-lived" }).click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await page.getByRole("button", { name: "Delete project" }).click();
  await expect(page.getByRole("link", { name: "Try the example" })).toBeVisible();
  await openWorkbench(page);
  await page.getByRole("button", { name: "Project: Support desk" }).click();
  await expect(page.getByRole("menu")).not.toContainText("Short-lived");
});
