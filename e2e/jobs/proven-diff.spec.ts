import { copyFileSync } from "node:fs";
import { ask, expectStatus, lastTurn, row } from "../conversation";
import { goTo, runExperiment, verdict } from "../experiment-page";
import { expect } from "../fixtures";
import { description, nextStep, openWorkbench, toolRow } from "../workbench-page";
import {
  applyPatch,
  button,
  chooseFiles,
  chooseInVariantMenu,
  describeTool,
  test,
} from "./store-repository";

const SHARPER = {
  createRma: "Start a return or an exchange, when the customer wants to send back what they bought",
  getAtp:
    "Tell whether a product is in stock or sold out, and how many units each warehouse has left",
};

test("a 30-tool agent picks the wrong tool, and its author ends with a proven diff", async ({
  page,
  repository,
}) => {
  const { path, git, whetstone } = repository;
  await openWorkbench(page);

  await test.step("bring the file, and then the one that it turns out to need", async () => {
    await chooseFiles(page, path("src/agent/tools.ts"));
    await button(page, "Open as a new project").click();
    await expect(page.getByText("Some tools need @/lib/schemas")).toBeVisible();
    await button(page, "choose it").click();
    await page.getByLabel("Tool files").setInputFiles(path("src/lib/schemas.ts"));
    await expect(page.getByRole("dialog")).toContainText("An import links this to tools.ts");
    await button(page, "Add to this project").click();
    await expect(toolRow(page, "getOrder")).toContainText("Get an order with its items");
    await expect(page.getByText("Some tools need")).toBeHidden();
  });

  await test.step("see the wrong call, and fix it", async () => {
    await ask(page, "Where is the parcel for order A-1042?");
    await expectStatus(page, "Completed");
    await expect(row(page, "searchHelp")).toContainText(/mock/i);
    await button(page, "It should have called…").click();
    await page.getByRole("menuitem", { name: "getFulfillment" }).click();
    await expect(description(page)).toHaveValue("Carrier data");
    await description(page).fill(
      "Track an order's parcel: where it is, its tracking number, when it will arrive and whether it was delivered",
    );
    await description(page).press("ControlOrMeta+Enter");
    await expect(lastTurn(page)).toContainText(/Before: searchHelp.*Now: getFulfillment/);
  });

  await test.step("bring the team's cases, and fix what else they find", async () => {
    await goTo(page, "Cases");
    await button(page, "Import").click();
    await page.getByRole("dialog").locator("input[type=file]").setInputFiles(path("cases.csv"));
    await button(page, "Add 20 cases").click();
    await goTo(page, "Workbench");
    for (const [name, text] of Object.entries(SHARPER)) await describeTool(page, name, text);
    await description(page).press("ControlOrMeta+Shift+Enter");
    const counts = nextStep(page);
    await expect(counts).toContainText(/of \d+ cases pass \(was \d+\)/);
    await counts.getByRole("button", { name: /fixed/ }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Is MUG-12 in stock?" }).click();
    await expect(page.getByRole("region", { name: "Run" })).toContainText("searchHelp");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await goTo(page, "Experiments");
  });

  await test.step("prove it, and take the diff home", async () => {
    await runExperiment(page);
    await expect(verdict(page).getByRole("heading")).toContainText("is better than");
    await verdict(page).getByRole("button", { name: "Apply to source" }).click();
    copyFileSync(path("src/agent/tools.ts"), path("src/agent/old.ts"));
    await applyPatch(page, repository);
  });

  expect(git("diff", "--numstat")).toBe("3\t3\tsrc/agent/tools.ts\n");
  expect(git("diff")).toContain('delivered", // TODO: from the old REST API');
  const { status, stdout } = await whetstone(
    "eval tools.ts --cases ../../cases.csv --against old.ts --json",
  );
  expect([status, JSON.parse(stdout).comparison]).toMatchObject([
    0,
    { verdict: "better", regressed: 0 },
  ]);

  await test.step("bring the patched file back", async () => {
    await page.keyboard.press("Escape");
    await goTo(page, "Workbench");
    await chooseFiles(page, path("src/agent/tools.ts"));
    await button(page, "Replace in this project").click();
    await chooseInVariantMenu(page, "Apply to source…");
    await expect(page.getByText("The edits change nothing in the source")).toBeVisible();
    await expect(page.getByText("30 tools", { exact: true })).toBeVisible();
  });
});
