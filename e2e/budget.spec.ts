import { expectAccessible } from "./accessible";
import { test } from "./conversation";
import { goTo, pasteCases } from "./experiment-page";
import { expect } from "./fixtures";
import { pasteAsProject } from "./workbench-page";

const TOOLS = JSON.stringify([
  { name: "get_weather", description: "Get the weather", inputSchema: { type: "object" } },
]);
const CASES = Array.from({ length: 6 }, (_, at) =>
  JSON.stringify({ prompt: `Weather in city ${at}?`, expect: ["get_weather"] }),
).join("\n");

test("Run cases asks before it spends, and keeps to dollars once it has a price", async ({
  page,
  useProvider,
  expectedErrors,
}) => {
  expectedErrors.push(/400.*estimateRerun/);
  await pasteAsProject(page, TOOLS);
  const provider = await useProvider(() => ({ text: "No", usage: { input: 1_000, output: 100 } }));
  const workbench = page.url();
  await goTo(page, "Cases");
  await pasteCases(page, CASES);
  await page.goto(workbench);

  const dialog = page.getByRole("dialog", { name: "Run 6 cases" });
  await page.getByRole("button", { name: /^Run cases/ }).click();
  await expect(dialog.getByRole("status")).toContainText("at no known price");
  await dialog.getByLabel("Budget in dollars").fill("0.035");
  await expect(dialog.getByRole("alert")).toContainText("is unknown");
  await expect(dialog.getByRole("button", { name: "Run cases" })).toBeDisabled();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^Model:/ }).click();
  await page.getByText("Price", { exact: true }).click();
  await page.getByLabel("Input price").fill("5");
  await page.getByLabel("Output price").fill("50");
  await page.getByRole("textbox", { name: "Question" }).click();
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await expect(dialog.getByRole("status")).toContainText(/model calls · about \$/);
  expect(provider.requests).toEqual([]);
  await dialog.getByRole("button", { name: "Run cases" }).click();
  await expect(page.getByText("The budget of $0.035 has no room")).toBeVisible();
  expect(provider.requests).toHaveLength(3);
});
