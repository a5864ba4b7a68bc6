import { expect, test } from "./fixtures";
import { openWorkbench, pasteAsProject } from "./workbench-page";

const SOURCE = `export const tools = {
  tide: tool({ description: "Gives the tide.", inputSchema: z.object({ unit: z.enum(["m", "ft"]).default("m") }) }),
  wind: tool({ description: "Gives the wind.", inputSchema: z.object({ port: z.string() }) }),
};`;

test.use({ env: { ANTHROPIC_API_KEY: "sk-ant-not-a-real-key-0123456789" } });

test("a person edits rules, order and settings, gets their patch, and is offered a real model", async ({
  page,
}) => {
  await openWorkbench(page);
  await pasteAsProject(page, SOURCE);
  await page.getByRole("button", { name: "Rules of unit: optional" }).click();
  await page.getByRole("checkbox", { name: "Required" }).check();
  await expect(page.getByText("A call is now refused if unit is left out.")).toBeVisible();
  await page.getByRole("textbox", { name: "Default" }).fill("yd");
  await page.keyboard.press("Enter");
  await expect(page.getByText('The default of unit, "yd", is not among')).toBeVisible();
  await page.getByText("Schema, examples and options").click();
  await page.getByRole("textbox", { name: /^Arguments of good calls/ }).fill('{"unit": "ft"}');
  await page.getByRole("button", { name: /^Granite/ }).click();
  await expect(page.getByRole("list", { name: "To download" })).toContainText("378 MB");

  await page.getByRole("button", { name: /^Variant:/ }).click();
  await page.getByRole("menuitem", { name: "Prompt, order and settings…" }).click();
  const dialog = page.getByRole("dialog", { name: "Prompt, order and settings" });
  await dialog.getByRole("switch", { name: "Shortlist" }).check();
  await dialog.getByText("Order of tools").click();
  await dialog.getByRole("button", { name: "Move tide down" }).press("Enter");
  await expect(dialog.getByRole("listitem")).toHaveText(["wind", "tide"]);
  await expect(dialog.getByRole("button", { name: "Move tide down" })).toBeFocused();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^Variant: .*4 edits/ }).click();
  await page.getByRole("menuitem", { name: "Apply to source…" }).click();
  await expect(page.getByRole("region", { name: "Diff" })).toContainText(
    'unit: z.enum(["m", "ft"]) }), inputExamples',
  );
  await expect(page.getByRole("region", { name: "Send a shortlist of 4 tools" })).toContainText(
    "openShortlist(question)",
  );
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Revert the rules of unit" }).click();
  await expect(page.getByRole("button", { name: "Rules of unit: optional" })).toBeVisible();
  await page.getByRole("button", { name: /^Use claude/ }).click();
  await expect(page.getByRole("button", { name: /^Model:.*claude/ })).toBeVisible();
});
