import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "./fixtures";
import {
  chooseInMenu,
  description,
  editor,
  openWorkbench,
  replaceSource,
  tab,
  toolRow,
} from "./workbench-page";

const BETTER = "Get churn rate and revenue for a period";

async function openExport(page) {
  await chooseInMenu(page, /^Project:/, "Export…");
  return page.getByRole("dialog", { name: "Export" });
}

async function openApply(page) {
  await page.getByRole("button", { name: "Apply to source…" }).click();
  return page.getByRole("dialog", { name: "Apply to source" });
}

async function downloaded(page, button) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return readFileSync(await file.path());
}

test.beforeEach(async ({ page }) => {
  await openWorkbench(page);
  await toolRow(page, "get_metrics").click();
  await description(page).fill(BETTER);
});

test("an edit becomes a diff, is written into the source, and can be taken back", async ({
  page,
}) => {
  const dialog = await openApply(page);
  const diff = dialog.getByRole("figure", { name: "Changes to tools.ts" });
  await expect(diff.getByRole("row", { name: `+ description: "${BETTER}"` })).toBeVisible();
  expect(String(await downloaded(page, "Download .patch"))).toContain(
    `+  description: "${BETTER}",`,
  );

  await dialog.getByRole("button", { name: "Apply", exact: true }).click();
  await dialog.getByRole("button", { name: "Undo" }).click();
  await expect(dialog.getByText("has 1 edit")).toBeVisible();
  await dialog.getByRole("button", { name: "Apply", exact: true }).click();

  await page.keyboard.press("Escape");
  await (await openExport(page)).getByRole("tab", { name: "Project" }).click();
  const project = JSON.parse(String(await downloaded(page, /^Download .*\.whetstone\.json/)));
  expect(project.variants[0].edits).toEqual([]);
  expect(project.sources[0].files[0].text).toContain(`  description: "${BETTER}",`);
});

test("the edited tools leave as an agent, as Zod and as a provider's JSON", async ({ page }) => {
  const dialog = await openExport(page);
  await dialog.getByRole("tab", { name: "Agent", exact: true }).click();
  await expect(dialog.getByRole("list", { name: "Notes" })).toContainText("Your own code");
  const folder = unzipSync(await downloaded(page, "Download agent.zip"));
  expect(Object.keys(folder)).toEqual(
    expect.arrayContaining(["agent/package.json", "agent/source/data.ts"]),
  );
  expect(strFromU8(folder["agent/tools.ts"])).toContain(BETTER);

  await dialog.getByRole("radio", { name: "OpenAI Python" }).check();
  await dialog.getByRole("tab", { name: "tools.py" }).click();
  await expect(dialog.getByRole("figure", { name: "tools.py" })).toContainText(
    "async def handle_get_metrics",
  );

  await dialog.getByRole("tab", { name: "Zod" }).click();
  await expect(dialog.getByRole("figure", { name: "tools.ts" })).toContainText('z.enum(["month"');

  await dialog.getByRole("tab", { name: "JSON", exact: true }).click();
  await dialog.getByRole("radio", { name: "Anthropic", exact: true }).check();
  const tools = JSON.parse(String(await downloaded(page, "Download tools.anthropic.json")));
  expect(tools).toContainEqual({
    name: "get_metrics",
    description: BETTER,
    input_schema: expect.anything(),
  });
});

test("a pasted CRLF file gets a patch for the repository's root, without the edit that cannot be written", async ({
  page,
  context,
}, info) => {
  const file = (name, text) =>
    `const ${name} = tool({ description: "${text}", inputSchema: z.object({}) });\r\nconst ships = tool({ description: "Ships at " + new Date().getFullYear(), inputSchema: z.object({ n: z.number() }) });\r\n`;
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), file("tide", "Tides"));
  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByRole("textbox", { name: "Tools to import" }).press("ControlOrMeta+v");
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await toolRow(page, "ships").click();
  await description(page).fill("Ships at sea");
  await toolRow(page, "tide").click();
  await description(page).fill("High water");

  const dialog = await openApply(page);
  await expect(dialog.getByRole("listitem")).toContainText("ships");
  await dialog.getByRole("textbox", { name: "Folder of tools.ts" }).fill("src/sea");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("figure", { name: "Changes to src/sea/tools.ts" })).toBeVisible();
  const path = info.outputPath("src/sea/tools.ts");
  mkdirSync(info.outputPath("src/sea"), { recursive: true });
  writeFileSync(path, file("tide", "Tides"));
  execFileSync("git", ["init", "--quiet"], { cwd: info.outputDir });
  const input = await downloaded(page, "Download .patch");
  execFileSync("git", ["apply"], { cwd: info.outputDir, input, stdio: "pipe" });
  expect(readFileSync(path, "utf8")).toBe(file("tide", "High water"));

  // The edit follows a rename in the source.
  await page.keyboard.press("Escape");
  await tab(page, "Source").click();
  await expect(editor(page)).toBeVisible();
  await replaceSource(page, file("sea", "Tides"));
  await toolRow(page, "sea").click();
  await tab(page, "Describe").click();
  await expect(description(page)).toHaveValue("High water");
});
