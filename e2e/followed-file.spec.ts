import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serve } from "../test-support/serve";
import { description, openWorkbench, replaceSource, tab, toolRow } from "./workbench-page";

const moduleOf = (name, text) =>
  `\uFEFFimport { z } from "zod";\r\n// Ours.\r\nexport const ${name} = { description: "${text}", inputSchema: z.object({}) };\r\n`;

test("serve FILE follows the file, writes edits back on request, and overwrites neither side", async ({
  page,
}, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const path = info.outputPath("tools.ts");
  const onDisk = () => readFileSync(path, "utf8");
  writeFileSync(path, moduleOf("first", "Old words"));
  let server = await serve({}, [path]);

  try {
    await openWorkbench(page, server.url);
    await expect(toolRow(page, "first")).toBeVisible();
    writeFileSync(path, moduleOf("second", "Old words"));
    await toolRow(page, "second").click();

    await description(page).fill("New words");
    await page.getByRole("button", { name: "Apply to source…" }).click();
    const write = page.getByRole("button", { name: "Write to tools.ts" });
    const writeEdits = page.getByRole("dialog").locator(write);
    await expect(writeEdits).toBeVisible();
    expect(onDisk()).toBe(moduleOf("second", "Old words"));
    await writeEdits.click();
    await expect.poll(onDisk).toBe(moduleOf("second", "New words"));
    await page.getByRole("button", { name: "Undo", exact: true }).click();
    await expect.poll(onDisk).toBe(moduleOf("second", "Old words"));
    await writeEdits.click();
    await expect(page.getByText("Written to tools.ts")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(page.getByText("Following tools.ts")).toBeVisible();

    await tab(page, "Source").click();
    await replaceSource(page, moduleOf("second", "Newer words"));
    await expect(write).toBeVisible();
    await server.kill();
    writeFileSync(path, moduleOf("third", "Changed meanwhile"));
    server = await serve({ WHETSTONE_DATA_DIR: server.dataDir }, [path]);
    await openWorkbench(page, server.url);
    await expect(page.getByText("changed both here and in tools.ts")).toBeVisible();
    await expect(description(page)).toHaveValue("Newer words");
    await page.getByRole("button", { name: "Load the file" }).click();
    await expect(toolRow(page, "third")).toBeVisible();
    expect(onDisk()).toBe(moduleOf("third", "Changed meanwhile"));
  } finally {
    await server.close();
  }
});
