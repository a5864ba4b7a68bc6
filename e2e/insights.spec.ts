import { text } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { startCollector } from "../test-support/collector";
import { ask, expectStatus, FIVE_FAULTS, SHOP_TOOLS, test } from "./conversation";
import { expect } from "./fixtures";
import { chooseInMenu, description, pasteAsProject } from "./workbench-page";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("Insights leads to the log, a call's place in its run, and the fix", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await link(page, "Insights").click();
  await expect(page.getByText("Nothing to add up yet")).toBeVisible();
  await link(page, "Ask a question").click();
  await useProvider(FIVE_FAULTS);
  await ask(page, "Where is my order?");
  await expectStatus(page, "Completed");

  await link(page, "Insights").click();
  await expect(page.getByRole("definition").first()).toHaveText("50%");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByLabel("Runs from").selectOption("imported");
  await button(page, "Clear the filter").click();
  await page.getByRole("figure", { name: "Calls over time" }).getByRole("link").click();
  const calls = page.getByRole("table", { name: "Calls" }).getByRole("link");
  await expect(calls).toHaveCount(6);
  await page.getByRole("searchbox").fill("THE LATEST");
  await expect(calls).toHaveText(["get_order"]);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, "JSON Lines").click(),
  ]);
  expect(JSON.parse(await text(await download.createReadStream()))).toMatchObject({
    outcome: "invalid-arguments",
    fields: ["id"],
  });

  await calls.click();
  const selected = page.getByRole("treeitem", { selected: true });
  await expect(selected).toContainText("the latest");
  const { href } = new URL(page.url());
  await page.getByRole("treeitem").filter({ hasText: "ops@acme" }).click();
  await expect(page).not.toHaveURL(href);
  await page.reload();
  await expect(selected).toContainText("get_customer");

  await link(page, "Insights").click();
  await page
    .getByRole("listitem")
    .filter({ hasText: "gets invalid arguments" })
    .getByRole("link", { name: "Edit the description" })
    .click();
  await expect(description(page)).toHaveValue("Look up an order");
});

test("the list follows a live run, and runs are sent as traces and deleted", async ({
  page,
  useProvider,
}) => {
  const collector = await startCollector();
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider([{ text: "Hello." }, { calls: [{ name: "wait_for_ever" }] }]);
  await ask(page, "First");
  await expectStatus(page, "Completed");
  await ask(page, "Second");
  const list = await page.context().newPage();
  await list.goto(`${new URL(page.url()).pathname}/runs`);
  const second = list.getByRole("row").filter({ hasText: "Second" });
  await expect(second).toContainText("Running");
  await button(page, "Stop").click();
  await expect(second).not.toContainText("Running");

  await list.getByRole("checkbox", { name: "Select First" }).check();
  await chooseInMenu(list, "More actions", "Export traces…");
  await list.getByLabel("OTLP endpoint").fill(collector.url);
  await button(list, "Send").click();
  await expect(list.getByText("Sent 1 run as 2 spans.")).toBeVisible();
  expect(collector.spans()).toHaveLength(2);
  collector.close();
  await button(list, "Close").click();

  await button(list, "Delete").click();
  const dialog = list.getByRole("dialog", { name: "Delete 2 runs?" });
  await expect(dialog).toContainText("1 later run");
  await button(dialog, "Delete").click();
  await expect(list.getByText("No runs yet")).toBeVisible();
});
