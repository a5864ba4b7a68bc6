import { expectAccessible } from "./accessible";
import { ask, expectStatus, lastTurn, test } from "./conversation";
import { expect } from "./fixtures";
import { description, pasteAsProject } from "./workbench-page";

const period = { type: "string", enum: ["month", "quarter"], default: "month" };
const TOOLS = JSON.stringify([
  {
    name: "get_metrics",
    description: "Gets numbers for the dashboard. Ask it about anything to do with churn.",
    inputSchema: { type: "object", properties: { period } },
  },
  {
    name: "get_report",
    description: "Writes a report on the rate of growth.",
    inputSchema: { type: "object" },
  },
]);

test("a quiet failure is shown, and why a paid model chose its tool is found and changed", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, TOOLS);
  const provider = await useProvider(({ body, results }) => {
    if (results.length > 0) return { text: "This quarter it is 2%." };
    const tools = body.tools.map((tool) => tool.function);
    const { name } =
      tools.find(({ description }) => /with churn/.test(description)) ?? tools.at(-1);
    return { calls: [{ name }] };
  });
  await ask(page, "What is this quarter's churn?");
  await expectStatus(page, "Completed");
  await expect(lastTurn(page)).toContainText("check it");
  await expect(page.getByRole("region", { name: "Diagnoses" })).toContainText("without period");

  await page.getByRole("button", { name: "Why get_metrics?" }).click();
  const dialog = page.getByRole("dialog", { name: "Why get_metrics?" });
  await expect(dialog).toContainText("About 18 model calls");
  expect(provider.requests).toHaveLength(2);
  await dialog.getByRole("button", { name: "Find out" }).click();
  await expect(dialog.locator("mark b")).toHaveText("with churn.");
  await expect(dialog.getByRole("button", { name: "Stop" })).toBeHidden();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Keep this change" }).click();
  await expect(description(page)).toBeFocused();
  await expect(description(page)).not.toHaveValue(/with churn/);
});

test("the matcher's bars move as a description is edited", async ({ page }) => {
  await pasteAsProject(page, TOOLS);
  await ask(page, "What is the churn rate on the dashboard?");
  await expectStatus(page, "Completed");
  await page.getByRole("button", { name: "Why get_metrics?" }).click();
  const dialog = page.getByRole("dialog", { name: "Why get_metrics?" });
  await expect(dialog).toContainText("They are not probabilities");
  await dialog.getByRole("button", { name: "Try other words" }).first().click();
  await dialog.getByRole("textbox").fill("Gets numbers.");
  await expect(dialog).toContainText("With your words, the model calls get_report.");
});
