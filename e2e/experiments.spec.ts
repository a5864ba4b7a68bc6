import { expectAccessible } from "./accessible";
import { test } from "./conversation";
import {
  expectStatus,
  goTo,
  pasteCases,
  runExperiment,
  unfoldSetup,
  verdict,
} from "./experiment-page";
import { expect } from "./fixtures";
import {
  chooseInMenu,
  description,
  nextStep,
  openWorkbench,
  pasteAsProject,
} from "./workbench-page";

const TOOLS = JSON.stringify([
  { name: "get_weather", description: "Get the weather", inputSchema: { type: "object" } },
  { name: "get_time", description: "Get the time", inputSchema: { type: "object" } },
]);
const weatherCases = (count: number) =>
  Array.from({ length: count }, (_, at) =>
    JSON.stringify({ prompt: `Weather in city ${at}?`, expect: [{ tool: "get_weather" }] }),
  ).join("\n");

test("a cell of the matrix opens its runs, at an address of their own, also through a link", async ({
  page,
  browser,
}) => {
  await openWorkbench(page);
  await goTo(page, "Experiments");
  await runExperiment(page);
  await expect(verdict(page)).toHaveCount(0);
  const cell = { name: /^Expected get_metrics, called get_customer/ };
  const count = await page.getByRole("button", cell).textContent();
  await page.getByRole("button", cell).click();
  await page.reload();
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("listitem")).toHaveCount(
    Number(count),
  );
  await expect(page.getByRole("region", { name: "Run" })).toContainText("Wrong tool");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const reader = await browser.newPage();
  await reader.goto(`${link}?arm=0&failure=wrong-tool`);
  await expect(reader.getByRole("treeitem").first()).toBeVisible();
  await expect(
    reader.getByRole("button", { name: /Sharpen|Delete|Share/, includeHidden: true }),
  ).toHaveCount(0);
  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveCount(0);
  expect((await reader.goto(link))?.status()).toBe(404);
  await reader.close();

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Sharpen get_metrics" }).first().click();
  await expect(description(page)).toHaveValue("Get numbers for the dashboard");
});

test("an experiment keeps to its budget, stops, resumes and is deleted", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, TOOLS);
  let delayMs = 0;
  const provider = await useProvider(() => ({
    calls: [{ name: "get_weather", arguments: {} }],
    delayMs,
  }));
  await goTo(page, "Cases");
  await pasteCases(page, weatherCases(10));
  await goTo(page, "Experiments");
  await unfoldSetup(page);
  await page.getByLabel("Repeats").fill("2");
  await page.getByLabel("Runs at once").fill("1");
  await page.getByLabel("Budget in model calls").fill("5");
  await page.getByLabel("Grade only the first reply").check();
  await expect(page.getByRole("status", { name: "Estimate" })).toContainText(
    "About 20 model calls",
  );
  await expectAccessible(page);
  await runExperiment(page, "Budget spent");
  expect(provider.requests).toHaveLength(5);

  delayMs = 60_000;
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByLabel("Budget in model calls").fill("");
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await expectStatus(page, "Stopped");
  await expect(page.getByText("5 of 20 runs done")).toBeVisible();

  delayMs = 0;
  await page.getByRole("button", { name: "Resume" }).click();
  await expectStatus(page, "Completed");
  await expect(page.getByRole("figure", { name: "pass^k" })).toContainText("k = 2: 100%");

  await goTo(page, "Experiments");
  await page.getByRole("table", { name: "Earlier experiments" }).getByRole("link").click();
  await page.getByRole("button", { name: "Delete this experiment" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByRole("region", { name: "New experiment" })).toBeVisible();
  await expect(page.getByRole("table", { name: "Earlier experiments" })).toHaveCount(0);
});

test("an outage is counted apart from the model's failures, and can be tried again", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, TOOLS);
  let isDown = true;
  await useProvider(({ prompt }) =>
    isDown && prompt.includes("city 0")
      ? { status: 503, headers: { "retry-after": "0" } }
      : { calls: [{ name: "get_time", arguments: {} }] },
  );
  await goTo(page, "Cases");
  await pasteCases(page, weatherCases(3));
  await goTo(page, "Experiments");
  await unfoldSetup(page);
  await page.getByLabel("Grade only the first reply").check();
  await runExperiment(page);
  await expect(
    page.getByRole("button", { name: "Wrong tool in As written: 2 runs" }),
  ).toBeVisible();
  await expect(page.getByRole("button", { name: "Outage in As written: 1 run" })).toBeVisible();
  isDown = false;
  await page.getByRole("button", { name: "Retry the outages" }).click();
  await expect(
    page.getByRole("button", { name: "Wrong tool in As written: 3 runs" }),
  ).toBeVisible();
});

test("with many tools, the matrix starts with the most confused and opens out to all", async ({
  page,
  useProvider,
}) => {
  const names = Array.from({ length: 117 }, (_, at) => `read_record_${at}`);
  await pasteAsProject(
    page,
    JSON.stringify(
      names.map((name) => ({ name, description: "Read", inputSchema: { type: "object" } })),
    ),
  );
  await useProvider(({ prompt }) => ({
    calls: [{ name: prompt.endsWith("99") ? "read_record_0" : prompt, arguments: {} }],
  }));
  await goTo(page, "Cases");
  await pasteCases(page, ["prompt,tool", ...names.map((name) => `${name},${name}`)].join("\n"));
  await goTo(page, "Experiments");
  await unfoldSetup(page);
  await page.getByLabel("Grade only the first reply").check();
  await runExperiment(page);
  await expect(page.getByText("The 16 most confused of 117 tools")).toBeVisible();
  await expect(
    page.getByRole("button", { name: "Expected read_record_99, called read_record_0: 1" }),
  ).toBeVisible();
  await page.getByRole("button", { name: "Show all" }).click();
  await expect(page.getByLabel("Confusion matrix").getByLabel(/^Expected/)).toHaveCount(117);
});

const SHOP = `import { tool } from "ai";
import { z } from "zod";
import pg from "pg";
export const get_weather = tool({ description: "Get the weather", inputSchema: z.object({}), execute: async () => "Sunny" });
export const get_time = tool({ description: "Get the time", inputSchema: z.object({}), execute: async () => { throw new Error("No clock"); } });
export const find_orders = tool({ description: "Find orders", inputSchema: z.object({}), execute: async () => new pg.Pool().query("") });`;

test("a wrong answer, a broken handler and a stand-in mock pass on no screen", async ({ page }) => {
  await pasteAsProject(page, SHOP);
  await goTo(page, "Cases");
  const cases = [
    { prompt: "Get the weather", expect: ["get_weather"], answer: ["sunny"] },
    { prompt: "Get the weather again", expect: ["get_weather"], answer: ["rain"] },
    { prompt: "Get the time", expect: ["get_time"] },
    { prompt: "Find orders", expect: ["find_orders"] },
  ];
  await pasteCases(page, cases.map((each) => JSON.stringify(each)).join("\n"));
  await goTo(page, "Workbench");
  const counts = nextStep(page);
  await counts.getByRole("button", { name: /^Run cases/ }).click();
  await expect(counts).toContainText("1 of 4 cases pass (was 1). 1 more had the right calls");
  await expect(counts).toContainText("2 still failing");
  await expect(counts).toContainText("A mock stood in for the handler of find_orders");

  await goTo(page, "Experiments");
  await runExperiment(page);
  await expect(page.getByText("1 of 4 cases passed")).toBeVisible();
  await expect(page.getByText("are of the 3 cases with no such mock")).toBeVisible();
  await expect(page.getByRole("img", { name: "Failed", exact: true })).toHaveCount(2);
});

test("earlier experiments are told apart, and applying one leaves the variant as it is", async ({
  page,
}) => {
  await pasteAsProject(page, TOOLS);
  await description(page).fill("The weather in a city");
  await goTo(page, "Cases");
  await pasteCases(page, weatherCases(2));
  await goTo(page, "Experiments");
  await runExperiment(page);
  await goTo(page, "Workbench");
  await chooseInMenu(page, /^Variant:/, "New variant");

  await goTo(page, "Experiments");
  const earlier = page.getByRole("row", { name: "Draft (get_weather) against As written" });
  await expect(earlier).toContainText(/matcher.*Inconclusive.*100% → 100% of 2 cases/);
  await earlier.getByRole("link").click();
  await page.getByRole("button", { name: "Apply to source…" }).click();
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("The weather in a city");
  await page.keyboard.press("Escape");
  await goTo(page, "Workbench");
  await expect(page.getByRole("button", { name: /^Variant: Variant/ })).toBeVisible();
});
