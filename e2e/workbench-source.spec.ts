import { expect, test } from "./fixtures";
import {
  chooseInMenu,
  description,
  editor,
  openWorkbench,
  pasteAsProject,
  replaceSource,
  tab,
  toolRow,
} from "./workbench-page";

const TOOLS = `import { tool } from "ai";
import { z } from "zod";

export const send_email_notification = tool({
  description: "Email a customer",
  inputSchema: z.object({ to: z.email(), copies: z.int().max(3).optional() }),
  execute: async ({ to }) => ({ sentTo: to }),
});

export const get_weather = tool({
  description: "The forecast for a city",
  inputSchema: z.object({ city: z.string().describe("Such as Oslo") }),
});
`;

test("pasted Zod tools show with their schemas, and run without a model", async ({ page }) => {
  await pasteAsProject(page, TOOLS);
  await expect(toolRow(page, "get_weather")).toContainText("mock");
  await expect(toolRow(page, "send_email_notification")).not.toContainText("mock");
  await page.getByText("Schema, examples and options").click();
  await expect(page.getByRole("figure", { name: "JSON Schema" })).toContainText('"maximum": 3');

  await tab(page, "Run").click();
  const result = page.getByRole("region", { name: "Result" });
  await page.getByRole("textbox", { name: /^to / }).fill("ada@example.com");
  await page.getByRole("textbox", { name: /^copies / }).fill("9");
  await page.getByRole("button", { name: "Run tool" }).click();
  await expect(result).toContainText(/did not run.*copies/);

  await page.getByRole("radio", { name: "JSON" }).check();
  await page.getByRole("textbox", { name: "Arguments" }).fill('{"to": "ada@example.com"}');
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(result).toContainText('"sentTo": "ada@example.com"');
});

test("an error is shown at its line, and hides no other tool", async ({ page }) => {
  await pasteAsProject(page, TOOLS.replace("z.string()", "z.strng()"));
  await expect(description(page)).toHaveValue("Email a customer");
  await toolRow(page, "get_weather").click();
  await page.getByRole("button", { name: "Go to tools.ts:12" }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("z.strng()");
  await expect(page.locator(".cm-activeLine .cm-lintRange-error").first()).toBeVisible();
});

test("the list holds still while the source is half typed", async ({ page }) => {
  await pasteAsProject(page, TOOLS);
  await tab(page, "Source").click();
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("const = ;");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("tools.ts:14");
  await expect(toolRow(page, "get_weather")).toBeVisible();
  await expect(toolRow(page, "send_email_notification")).toBeVisible();
});

test("a look-alike name is flagged as it is typed", async ({ page }) => {
  await pasteAsProject(page, TOOLS);
  await tab(page, "Source").click();
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(
    "export const send_notification_email = tool({ inputSchema: z.object({}) });",
  );
  await toolRow(page, "send_notification_email").click();
  await tab(page, "Describe").click();
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(
    /send_email_notification.*order/,
  );
});

for (const [what, code, message] of [
  ["an endless loop", "while (true) {}", /loop/i],
  ["a memory hog", "const all = []; while (true) all.push(new Uint8Array(2 ** 24));", /memory/i],
] as const) {
  test(`${what} gets a clear error, and the server keeps answering`, async ({ page, request }) => {
    await pasteAsProject(page, TOOLS);
    await tab(page, "Source").click();
    const analysis = page.waitForRequest("**/api/rpc/tools/analyze");
    await replaceSource(page, `${code}\n${TOOLS}`);
    await analysis;
    expect((await request.get("/healthz")).status()).toBe(200);
    await expect(page.getByRole("list", { name: "Problems" })).toContainText(message);

    await replaceSource(page, TOOLS.replace("get_weather", "get_forecast"));
    await expect(toolRow(page, "get_forecast")).toBeVisible();
    await expect(page.getByRole("list", { name: "Problems" })).toBeHidden();
  });
}

test("dropped files may import each other, with a BOM and CRLF", async ({ page }) => {
  await openWorkbench(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const add = (name: string, ...lines: string[]) =>
      transfer.items.add(new File([`\uFEFF${lines.join("\r\n")}`], name));
    add(
      "main.ts",
      'import { tool } from "ai";',
      'import { input } from "./shared";',
      'export const find_city = tool({ description: "Find a city", inputSchema: input });',
    );
    add(
      "shared.ts",
      'import { z } from "zod";',
      'export const input = z.object({ city: z.string().describe("Such as Oslo") });',
    );
    return transfer;
  });
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await page.getByRole("button", { name: "Add to this project" }).click();
  await expect(tab(page, "main.ts")).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("combobox", { name: "Zod version" })).toContainText(
    "Zod 4, inferred",
  );

  await toolRow(page, "find_city").click();
  await tab(page, "Describe").click();
  await expect(page.getByRole("textbox", { name: "Description of city" })).toHaveValue(
    "Such as Oslo",
  );
  await expect(page.getByRole("heading", { name: "13 tools" })).toBeVisible();
});

test("a form adds a tool to a blank project without code", async ({ page }) => {
  await openWorkbench(page);
  await chooseInMenu(page, /^Project:/, "New project…");
  await chooseInMenu(page, /^More$/, "Blank project");
  await page.getByRole("button", { name: "Fill in a form" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("set_light");
  await description(page).fill("Switch the light");
  await page.getByRole("button", { name: "Add parameter" }).click();
  await page.getByRole("textbox", { name: "Parameter name" }).fill("state");
  await page.getByRole("combobox", { name: "Type" }).selectOption("choice");
  await page.getByRole("textbox", { name: "Choices" }).fill("on, off");
  await page.getByRole("button", { name: "Add tool" }).click();

  await expect(toolRow(page, "set_light")).toContainText("Switch the light");
  await expect(page.getByRole("list", { name: "Parameters" })).toContainText("on | off");
});
