import { ask, expectStatus, row, SHOP_TOOLS, test } from "./conversation";
import { expect } from "./fixtures";
import { openWorkbench, pasteAsProject, saveStatus, tab, toolRow } from "./workbench-page";

test("an injected 429 is retried when hardened, and fails the call when naive", async ({
  page,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await page.getByRole("button", { name: "Faults" }).click();
  await page.getByRole("switch", { name: "Tool 429" }).check();
  await page.getByRole("group", { name: "Tool 429" }).getByLabel("Tool").selectOption("get_order");
  await page.keyboard.press("Escape");

  await ask(page, "Look up order 1017");
  await expectStatus(page, "Completed");
  await expect(row(page, "get_order")).toContainText(/injected/i);
  await expect(row(page, "get_order")).toContainText("shipped");

  await page.getByRole("button", { name: "Guards: Hardened" }).click();
  await page.getByRole("radio", { name: "Naive" }).check();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(row(page, "get_order")).toContainText("Too many requests.");
  await expect(row(page, "get_order")).not.toContainText("shipped");
});

test("a tuned limit is saved, ends the run and says so", async ({ page }) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await page.getByRole("button", { name: "Guards: Hardened" }).click();
  await page.getByLabel("Steps").fill("1");
  await page.getByRole("switch", { name: "Nudge" }).uncheck();
  await expect(saveStatus(page)).toHaveText("Saved");

  await openWorkbench(page, page.url());
  await expect(page.getByRole("button", { name: "Guards: Custom" })).toBeVisible();
  await ask(page, "Look up order 1017");
  await expect(page.getByText("The run reached its limit of 1 step.")).toBeVisible();
});

test("a fallback chosen on the Run tab takes over, with its arguments mapped", async ({ page }) => {
  await pasteAsProject(
    page,
    `${SHOP_TOOLS}
export const find_invoice = tool({
  description: "Find an invoice",
  inputSchema: z.object({ number: z.int() }),
  execute: async () => { throw Object.assign(new Error("Billing is gone."), { status: 410 }); },
});`,
  );
  await toolRow(page, "find_invoice").click();
  await tab(page, "Run").click();
  await page.getByLabel("If it fails, fall back to").selectOption("get_order");
  await page.getByLabel("The fallback gets number as").selectOption("id");

  await ask(page, "Find invoice 42");
  await expectStatus(page, "Completed");
  await expect(row(page, "find_invoice")).toContainText("fallback");
  await expect(row(page, "find_invoice")).toContainText('{"id": 42, "status": "shipped"}');
});
