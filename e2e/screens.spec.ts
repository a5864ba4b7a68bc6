import type { Page } from "@playwright/test";
import { expectAccessible } from "./accessible";
import { expectStatus, share } from "./conversation";
import { goTo, openVagueProject, runExperiment, verdict } from "./experiment-page";
import { expect, test } from "./fixtures";
import { chooseInMenu, description, editor, openWorkbench, tab, toolRow } from "./workbench-page";

const PHONE = { width: 390, height: 800 };
const DESKTOP = { width: 1440, height: 900 };

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });

/** The page as it stands, in both themes at both widths. The fixture watches the console. */
function inspect(page: Page, name: string) {
  return test.step(name, async () => {
    for (const size of [PHONE, DESKTOP]) {
      await page.setViewportSize(size);
      const overflowing = await page
        .locator("html, header, main, dialog[open]")
        .evaluateAll((all) =>
          all.filter((each) => each.scrollWidth > each.clientWidth).map(({ tagName }) => tagName),
        );
      expect.soft(overflowing, `too wide at ${size.width}`).toEqual([]);
      for (const colorScheme of ["dark", "light"] as const) {
        await page.emulateMedia({ colorScheme });
        // A button's colour takes a moment to follow the theme.
        await page.evaluate(() => {
          for (const each of document.getAnimations())
            if (each instanceof CSSTransition) each.finish();
        });
        await expectAccessible(page);
      }
    }
  });
}

test("every page fits and is accessible, light and dark, on a phone and a desktop", async ({
  page,
  expectedErrors,
}) => {
  test.slow();
  await openWorkbench(page);
  await button(page, "What's our churn rate this quarter?").click();
  await expectStatus(page, "Completed");
  await toolRow(page, "send_email_notification").click();
  await description(page).fill("Send an email, edited");
  await page.getByRole("list", { name: "Findings" }).getByRole("button").first().click();
  await inspect(page, "workbench");
  await tab(page, "Source").click();
  await expect(editor(page)).toBeVisible();
  await inspect(page, "source");
  const link = await share(page);
  await page.keyboard.press("Escape");

  await button(page, "Rerun…").click();
  await button(page, "Rerun and compare").click();
  await expect(page.getByText("The runs do not diverge")).toBeVisible();
  await inspect(page, "compare");

  await goTo(page, "Runs");
  const run = page.getByRole("table").getByRole("link").first();
  await expect(run).toBeVisible();
  await inspect(page, "runs");
  await run.click();
  await page.getByRole("treeitem").nth(1).click();
  await inspect(page, "a run");

  await goTo(page, "Insights");
  await expect(page.getByRole("figure", { name: "Calls over time" })).toBeVisible();
  await inspect(page, "insights");
  await page.getByRole("link", { name: "Call log" }).click();
  await expect(page.getByRole("table", { name: "Calls" })).toContainText("get_customer");
  await inspect(page, "call log");

  await goTo(page, "Cases");
  await expect(page.getByRole("table", { name: "Cases" })).toContainText("model-labelled");
  await inspect(page, "cases");

  await goTo(page, "Experiments");
  await expect(page.getByRole("status", { name: "Estimate" })).toContainText("model calls");
  await inspect(page, "experiments");
  await runExperiment(page);
  await inspect(page, "an experiment");
  await openVagueProject(page);
  await goTo(page, "Experiments");
  await button(page, "Optimize").click();
  await expect(verdict(page)).toBeVisible({ timeout: 60_000 });
  await inspect(page, "an optimization");

  expectedErrors.push(/404.*\/p\/none/);
  for (const address of [link, "/start", "/settings", "/p/none"]) {
    await page.goto(address);
    await inspect(page, address);
  }
});

test("a bar shows while a slow page is on its way", async ({ page }) => {
  await openWorkbench(page);
  let arrive = () => {};
  const arrival = new Promise<void>((resolve) => (arrive = resolve));
  await page.route("**/runs?*", (route) => arrival.then(() => route.continue()));
  const bar = () => page.evaluate(() => getComputedStyle(document.body, "::before").height);
  await goTo(page, "Runs");
  await expect.poll(bar).toBe("2px");
  arrive();
  await expect(page).toHaveURL(/runs$/);
  await expect.poll(bar).not.toBe("2px");
});

test("a part that cannot be fetched says what to check", async ({
  page,
  server,
  expectedErrors,
}) => {
  await openWorkbench(page);
  expectedErrors.push(/ERR_CONNECTION|ChunkLoadError/);
  await server.kill();
  await chooseInMenu(page, "Tool actions", "Similarity map");
  await expect(page.getByText("Check that Whetstone's server is still running")).toBeVisible();
});
