import { pathToFileURL } from "node:url";
import { ask, expectStatus, row, test } from "./conversation";
import { expect } from "./fixtures";
import { pasteAsProject, tab } from "./workbench-page";

const [ID, ANSWERED, CHANGED] = ["1234567890123456789", "1234567890123456788", "1e400"];
const TOOLS = `[{"name": "get_order", "description": "Get an order", "inputSchema": {"type": "object",
  "properties": {"id": {"type": "integer", "maximum": 9223372036854775807}}, "required": ["id"]}}]`;

test("every screen shows a long number as it was written", async ({ page, useProvider }, info) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  async function expectShown(...texts: string[]) {
    for (const text of texts) await expect(page.locator("body")).toContainText(text);
    expect(await page.locator("body").innerText()).not.toMatch(/exactNumber|\[object|456800/);
  }
  await pasteAsProject(page, TOOLS);
  await tab(page, "Run").click();
  await page.getByRole("form", { name: "Try it" }).getByRole("textbox").fill(ID);
  await button("Run tool").click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText(`"id": ${ID}`);

  await page.getByRole("radio", { name: "Manual", exact: true }).check();
  await useProvider(({ results }) =>
    results.length > 0
      ? { text: `Saw ${results}` }
      : { calls: [{ name: "get_order", arguments: `{"id":${ID}}` }] },
  );
  await ask(page, "Where is my order?");
  await page.getByRole("textbox", { name: "Its result" }).fill(`{"parcel": ${ANSWERED}}`);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectStatus(page, "Completed");
  await page.reload();
  await row(page, "get_order").click();
  await expectShown(`"id": ${ID}`, `Saw {"parcel":${ANSWERED}}`);

  await button("Share").click();
  const downloading = page.waitForEvent("download");
  await button("Download HTML").click();
  const file = info.outputPath("run.html");
  await (await downloading).saveAs(file);
  await page.keyboard.press("Escape");

  await button("Change result…").click();
  const result = page.getByRole("textbox", { name: "Result" });
  await expect(result).toHaveValue(new RegExp(`"parcel": ${ANSWERED}`));
  await result.fill(`{"parcel": ${CHANGED}}`);
  await button("Rerun and compare").click();
  await expectShown(`get_order → {"parcel":${ANSWERED}}`, `Saw {"parcel":${CHANGED}}`);

  await page.goto(pathToFileURL(file).href);
  await row(page, "get_order").click();
  await expectShown(`"id": ${ID}`, `"parcel": ${ANSWERED}`);
});
