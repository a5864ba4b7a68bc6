import type { Page } from "@playwright/test";
import { startMockProvider } from "../test-support/mock-provider";
import { chooseMock, goTo, openVagueProject } from "./experiment-page";
import { expect, test } from "./fixtures";
import { openWorkbench } from "./workbench-page";

const SLOW = { timeout: 60_000 };

async function open(page: Page, section: string) {
  await openWorkbench(page);
  await page.getByRole("link", { name: section, exact: true }).click();
}

async function openStudies(page: Page) {
  await open(page, "Experiments");
  await page.getByText("Ready-made studies").click();
}

test("takes vague tools to a better verdict and a diff, with no key", async ({ page }) => {
  await openVagueProject(page);
  await goTo(page, "Experiments");
  await expect(page.getByRole("status", { name: "Cost of optimizing" })).toContainText(
    "model calls",
  );
  await page.getByRole("button", { name: "Optimize" }).click();
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict).toContainText("“Optimized” is better than “As written”", SLOW);
  await expect(verdict).toContainText(/regressed.*tokens.*untested on an LLM/);
  const examples = page.getByRole("listitem").filter({ hasText: "Add example questions" });
  await expect(examples).toContainText(/fixed \d+.*lookup_a was not called/);
  await examples.getByText("Edits and cases").click();
  await expect(page.getByRole("insertion").filter({ hasText: "invoice" })).toContainText(
    "Use it for requests like",
  );
  await examples.getByRole("checkbox").uncheck();
  await expect(page.getByRole("status", { name: "Ticked" })).toContainText(
    "the unticked changes too",
  );
  await examples.getByRole("checkbox").check();

  await page.getByRole("button", { name: "Keep as a variant" }).click();
  await expect(page.getByText("Kept as “Optimized”")).toBeVisible();
  await page.getByRole("button", { name: "Apply to source…" }).click();
  await expect(page.getByRole("figure", { name: "Changes to tools.json" })).toContainText(
    "Use it for requests like",
  );
  await page.getByRole("button", { name: "Apply", exact: true }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByText("In your source")).toBeVisible();

  await page.getByRole("link", { name: "Experiments", exact: true }).click();
  await page.getByRole("link", { name: /Optimizer: \d+ change/ }).click();
  await page.getByRole("button", { name: /\d+ fixed/ }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("held-out cases");

  await page.goBack();
  await page.getByRole("button", { name: "Delete this optimization" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Experiments");
  await expect(page.getByRole("link", { name: /^Optimizer/ })).toBeHidden();
});

test("stops while a rewriter hangs, and says why when one refuses", async ({ page }) => {
  let asked = 0;
  const provider = await startMockProvider(() =>
    ++asked === 1 ? new Promise(() => {}) : { status: 401 },
  );
  async function optimize() {
    await open(page, "Experiments");
    await page.getByText("Rewriter, rounds and budget").click();
    await page.getByRole("group", { name: "Rewriter", exact: true }).getByRole("button").click();
    await chooseMock(page, provider);
    await page.getByRole("button", { name: "Optimize" }).click();
  }
  await optimize();
  await expect(page.getByText("Round 1 of 3: Descriptions by the rewriter")).toBeVisible(SLOW);
  await expect.poll(() => asked).toBe(1);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("It was stopped before the verdict.")).toBeVisible();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("status", { name: "Status" })).toHaveText("Failed", SLOW);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("The rewriter failed");
  await provider.close();
});

test("runs the studies of guards and of size in one click each", async ({ page }) => {
  const reading = page.getByRole("region", { name: "Reading" });
  async function run(name: string) {
    await openStudies(page);
    await expect(page.getByRole("region", { name })).toContainText("model calls");
    await page.getByRole("region", { name }).getByRole("button", { name: "Run study" }).click();
  }
  await run("Where do I fall off the cliff?");
  await expect(reading).toContainText(/with 5 tools, \d+% with all 12/, SLOW);
  await expect(reading.getByRole("figure")).toContainText("A shortlist of 5 sent");
  await expect(page.getByRole("row", { name: /^12 tools, shortlist/ })).toContainText(
    /~\d+\s*~\d{3}/,
  );
  await run("What does each guard buy?");
  await expect(reading).toContainText(/Validation \+[1-9].*Retries \+[1-9]/, SLOW);
  await expect(reading).toContainText(/in parallel, against .* one by one/);
});

test("asks for a second model, and lists the cases on which two differ", async ({ page }) => {
  const provider = await startMockProvider(() => ({ text: "No tool is needed." }));
  await openStudies(page);
  const study = page.getByRole("region", { name: "Do models agree?" });
  await expect(study).toContainText("It needs two different models");
  await study.getByRole("button", { name: "Add a model" }).click();
  await study.getByRole("button", { name: "Choose a model" }).click();
  await chooseMock(page, provider);
  await study.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByRole("region", { name: "Reading" })).toContainText(
    /They differ on \d+ of 150/,
    SLOW,
  );
  await page
    .getByRole("table", { name: "Cases on which they differ" })
    .getByRole("button")
    .first()
    .click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await provider.close();
});

test("drafts cases with a model, and adds only those that stay ticked", async ({ page }) => {
  const provider = await startMockProvider([
    { text: '{"message": "Find customers who brew coffee", "arguments": {"query": "coffee"}}' },
    { text: "1. Did Juniper Mills keep its trial?\n2. Is Kestrel Air paying monthly?" },
    { text: '{"message": "Should we raise our prices?"}' },
  ]);
  await open(page, "Cases");
  await page.getByRole("button", { name: "Draft cases" }).click();
  await expect(page.getByText("Drafting needs an LLM")).toBeVisible();
  await expect(page.getByRole("button", { name: "Draft", exact: true })).toBeDisabled();
  await page.getByLabel("About how many").fill("9");
  await page.getByRole("group", { name: "Written by" }).getByRole("button").click();
  await chooseMock(page, provider);
  await page.getByRole("button", { name: "Draft", exact: true }).click();
  await expect(page.getByRole("list", { name: "Drafts" })).toContainText(/near miss.*no tool fits/);
  await page.getByLabel("Kestrel Air").uncheck();
  await page.getByRole("button", { name: "Add 3 cases" }).click();
  await page.getByLabel("Filter cases").fill("Juniper");
  await expect(page.getByRole("status", { name: "Count" })).toHaveText("1 of 153 cases");
  await expect(page.getByRole("table", { name: "Cases" })).toContainText("model-labelled");
  await provider.close();
});
