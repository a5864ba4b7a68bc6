import OpenAI from "openai";
import { startMockProvider } from "../test-support/mock-provider";
import { expectAccessible } from "./accessible";
import { expect, test } from "./fixtures";
import { openStart } from "./workbench-page";

async function askAgent(baseURL: string, question: string, description: string) {
  const parameters = { type: "object", properties: { id: { type: "string" } } };
  const findOrder = { name: "find_order", description, parameters, function: () => "Shipped" };
  const runner = new OpenAI({ baseURL, apiKey: "key" }).chat.completions.runTools({
    model: "mock-small",
    stream: true,
    messages: [{ role: "user", content: question }],
    tools: [{ type: "function", function: findOrder }],
  });
  await runner.done();
}

test("an agent connects, and its runs and tools appear with no reload", async ({ page }) => {
  const provider = await startMockProvider(({ results, prompt }) =>
    results.length > 0
      ? { text: `Answered: ${prompt}` }
      : { calls: [{ name: "find_order", arguments: { id: "7" } }], chunkDelayMs: 20 },
  );
  await openStart(page, "/");
  await page.getByRole("button", { name: "A running agent" }).click();
  await page.getByLabel("The base URL that it uses now").fill(provider.url);
  await page.getByRole("button", { name: "Get a base URL" }).click();
  await expect(page.getByText("Waiting for the first request")).toBeVisible();
  await expectAccessible(page);
  const setting = await page.getByRole("figure", { name: "Base URL to set" }).innerText();
  const baseUrl = setting.trim().replace("OPENAI_BASE_URL=", "");

  await askAgent(baseUrl, "Where is order 7?", "Finds things.");
  await expect(page.getByText("Your agent is connected")).toBeVisible();
  await page.getByRole("link", { name: "Open the run" }).click();
  await expect(page.getByText("Answered: Where is order 7?").last()).toBeVisible();

  await askAgent(baseUrl, "And order 8?", "Finds an order by its id.");
  await expect(page.getByRole("heading", { name: "And order 8?" })).toBeVisible();
  await expect(page.getByRole("textbox", { name: /^Description/ }).first()).toHaveValue(
    "Finds an order by its id.",
  );

  await page
    .getByRole("textbox", { name: /^Description/ })
    .first()
    .fill("Tracks a parcel.");
  await page.getByRole("switch", { name: "Live edits" }).click();
  await expect(page.getByRole("region", { name: "Live edits" })).toContainText("carry 1 edit");
  await askAgent(baseUrl, "And order 9?", "Finds an order by its id.");
  expect(provider.requests.at(-1)?.body.tools[0].function.description).toBe("Tracks a parcel.");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Tool history" }).click();
  await expect(page.getByRole("deletion")).toContainText("Finds things.");
  await provider.close();
});
