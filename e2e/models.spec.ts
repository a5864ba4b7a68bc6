import type { Page } from "@playwright/test";
import { startMockProvider } from "../test-support/mock-provider";
import { expect, test } from "./fixtures";
import { openWorkbench } from "./workbench-page";

const KEY = "key-for-the-mock-only";

/** Every body that the server sends this page from now on. */
function recordBodies(page: Page): () => Promise<string> {
  const bodies: Promise<string>[] = [];
  page.on("requestfinished", (request) => {
    bodies.push(
      request
        .response()
        .then((response) => response?.text() ?? "")
        .catch(() => ""),
    );
  });
  return async () => (await Promise.all(bodies)).join();
}

test("a server, its key and its model are set in the picker, and then answer", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/rpc\/models/);
  const provider = await startMockProvider(() => ({ text: "Hello from the mock." }), {
    apiKey: KEY,
  });
  const received = recordBodies(page);
  await openWorkbench(page);
  await page.getByRole("button", { name: "Model: Built-in matcher (no LLM)" }).click();
  const picker = page.getByRole("dialog", { name: "Model" });
  await picker.getByLabel("Provider").selectOption("OpenAI-compatible");
  await picker.getByLabel("Base URL").fill(provider.url);
  await picker.getByLabel("Base URL").press("Enter");
  await expect(picker).toContainText(`There is no key for ${new URL(provider.url).origin}`);

  await picker.getByLabel("API key").fill(KEY);
  await picker.getByLabel("API key").press("Enter");
  await picker.getByLabel("Model id").fill("small");
  await expect(picker.getByRole("listitem")).toHaveText(["mock-small"]);
  await picker.getByLabel("Model id").press("ArrowDown");
  await picker.getByRole("button", { name: "Test connection" }).click();
  await expect(picker).toContainText("Answered in");
  await picker.getByText("Request options").click();
  await picker.getByLabel("Temperature").fill("0.3");
  await page.keyboard.press("Escape");

  await page.getByRole("textbox", { name: "Question" }).fill("Hello?");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Hello from the mock.").first()).toBeVisible();
  expect(provider.requests.at(-1)?.body).toMatchObject({ model: "mock-small", temperature: 0.3 });

  await provider.close();
  await page.getByRole("button", { name: "Model: mock-small" }).click();
  await picker.getByRole("button", { name: "Test connection" }).click();
  await expect(picker.getByRole("alert")).toContainText(`Could not reach ${provider.url}`);

  await picker.getByLabel("Base URL").fill(`${provider.url}?key=${KEY}`);
  await picker.getByLabel("Base URL").press("Enter");
  await expect(picker.getByLabel("Base URL")).toHaveValue(`${provider.url}?key=\${MODEL_KEY}`);
  expect(await received()).not.toContain(KEY);
});

test.describe("with a key in the environment", () => {
  test.use({ env: { ANTHROPIC_API_KEY: `${KEY}-too` } });

  test("the settings say where each key comes from, and show none", async ({
    page,
    expectedErrors,
  }) => {
    expectedErrors.push(/rpc\/keys\/set/);
    const received = recordBodies(page);
    const row = (name: string) => page.getByRole("listitem", { name, exact: true });
    await page.goto("/settings", { waitUntil: "networkidle" });
    await expect(row("Anthropic")).toContainText("Key from ANTHROPIC_API_KEY");

    await row("OpenAI").getByRole("button", { name: "Add key" }).click();
    await page.getByLabel("Key for OpenAI").fill("two words");
    await page.keyboard.press("Enter");
    await expect(row("OpenAI").getByRole("alert")).toContainText("no spaces");
    await page.getByLabel("Key for OpenAI").fill(KEY);
    await page.keyboard.press("Enter");
    await expect(row("OpenAI")).toContainText("Key saved");

    await page.getByLabel("Address").fill("llm.example.test/v1");
    await page.getByLabel("Its key").fill(KEY);
    await page.keyboard.press("Enter");
    await expect(row("llm.example.test")).toContainText("https://llm.example.test");

    await row("OpenAI").getByRole("button", { name: "Remove" }).click();
    await expect(row("OpenAI")).toContainText("No key");
    await page.reload();
    await expect(row("llm.example.test")).toContainText("Key saved");
    expect(await received()).not.toContain(KEY);
  });
});

test.describe("with a cloud named in the environment", () => {
  test.use({ env: { AWS_REGION: "eu-west-1", AWS_EC2_METADATA_DISABLED: "true" } });

  test("the picker shows its address, and reaches Azure with a reasoning level", async ({
    page,
  }) => {
    const provider = await startMockProvider(() => ({ text: "Hello from Azure." }));
    await openWorkbench(page);
    await page.getByRole("button", { name: "Model: Built-in matcher (no LLM)" }).click();
    const picker = page.getByRole("dialog", { name: "Model" });
    await picker.getByLabel("Provider").selectOption("Amazon Bedrock");
    await expect(picker).toContainText(
      "sent only to https://bedrock-runtime.eu-west-1.amazonaws.com",
    );

    await picker.getByLabel("Provider").selectOption("Azure OpenAI");
    await picker.getByLabel("Base URL").fill(provider.url);
    await picker.getByLabel("Base URL").press("Enter");
    await picker.getByLabel("API key").fill(KEY);
    await picker.getByLabel("API key").press("Enter");
    await expect(picker).toContainText("Key saved");
    await picker.getByLabel("Model id").fill("shop");
    await picker.getByText("Request options").click();
    await picker.getByLabel("Reasoning").selectOption("Low");
    await page.keyboard.press("Escape");

    await page.getByRole("textbox", { name: "Question" }).fill("Hello?");
    await page.keyboard.press("Enter");
    await expect(page.getByText("Hello from Azure.").first()).toBeVisible();
    expect(provider.requests.at(-1)).toMatchObject({
      headers: { "api-key": KEY },
      body: { model: "shop", reasoning: { effort: "low" } },
    });
    await provider.close();
  });
});
