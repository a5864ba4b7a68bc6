import { expect, test } from "./fixtures";
import {
  chooseInMenu,
  description,
  editor,
  openWorkbench,
  pasteAsProject,
  replaceSource,
  saveStatus,
  tab,
  toolRow,
} from "./workbench-page";

const toolOf = (name: string) => `export const ${name} = tool({
  description: "Echo",
  inputSchema: z.object({ note: z.string().nullable() }),
  execute: async (input) => input,
});`;

test("edits outlast a broken source, and nothing invites discarding them", async ({ page }) => {
  await pasteAsProject(page, toolOf("echo"));
  await description(page).fill("Edited");
  await tab(page, "Source").click();
  await replaceSource(page, toolOf("echo").replace("execute:", "execute: ="));
  await expect(page.getByRole("list", { name: "Problems" })).toBeVisible();
  await chooseInMenu(page, /^Variant:/, "Apply to source…");
  await expect(page.getByRole("dialog")).toContainText("Fix the error in the source first");
  await page.keyboard.press("Escape");
  await tab(page, "Describe").click();
  await expect(saveStatus(page)).toHaveText("Saved");

  await openWorkbench(page, page.url());
  await expect(page.getByText("An error keeps the tools from loading")).toBeVisible();
  await expect(page.getByText(/0 tools|Review/)).toHaveCount(0);
  await page.getByRole("button", { name: "Go to tools.ts:4" }).click();
  await replaceSource(page, toolOf("echo"));
  await expect(toolRow(page, "echo")).toContainText("Edited");
});

test("what was typed outlasts a change of tab, and the form can send null", async ({ page }) => {
  await pasteAsProject(page, toolOf("echo"));
  await tab(page, "Source").click();
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(" // a remark");
  await tab(page, "Run").click();
  const note = page.getByRole("textbox", { name: /^note / });
  await note.fill("kept");
  const handler = (name: string) => page.getByRole("radio", { name, exact: true });
  await handler("HTTP").check();
  await page.getByRole("textbox", { name: "URL" }).fill("https://half.typed");

  await tab(page, "Source").click();
  await expect(editor(page)).toContainText("a remark");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).not.toContainText("a remark");
  await tab(page, "Run").click();
  await expect(note).toHaveValue("kept");
  await expect(page.getByRole("textbox", { name: "URL" })).toHaveValue("https://half.typed");

  await page.getByRole("checkbox", { name: "Send null as note" }).check();
  await page.getByRole("button", { name: "Run tool" }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText('"note": null');
});

test("a second paste and a new tool cannot take a name that is in use", async ({ page }) => {
  await pasteAsProject(page, toolOf("echo"));
  await page.getByRole("textbox", { name: "Tool name" }).fill("repeat");
  await page.keyboard.press("Enter");
  await chooseInMenu(page, "Tool actions", "New tool…");
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill("repeat");
  await expect(page.getByRole("button", { name: "Add tool" })).toBeDisabled();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByRole("textbox", { name: "Tools to import" }).fill(toolOf("other"));
  await page.getByRole("button", { name: "Add to this project" }).click();
  await expect(tab(page, "tools-2.ts")).toHaveAttribute("aria-selected", "true");
});
