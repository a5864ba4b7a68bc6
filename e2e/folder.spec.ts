import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { serve } from "../test-support/serve";
import { expectAccessible } from "./accessible";
import { expect, test } from "./fixtures";
import { openWorkbench, toolRow } from "./workbench-page";

const agentOf = (name, tools) =>
  `import { ${tools} } from "../tools";\nexport const ${name} = new Agent({ instructions: "Be a ${name}.", tools: { ${tools} } });\n`;
const toolOf = (name) =>
  `export const ${name} = tool({ description: "Gives the ${name}", inputSchema: z.object({}) });\n`;

function harbour(root: string): string {
  const files = {
    ".gitignore": "old/\n",
    "old/tools.ts": toolOf("ignored"),
    "src/tools.ts": toolOf("tide") + toolOf("wind") + toolOf("berth"),
    "src/agents/pilot.ts": agentOf("pilot", "tide, wind"),
    "src/agents/porter.ts": agentOf("porter", "berth"),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

test("a folder that is dropped or chosen offers its agents", async ({ page }, info) => {
  const folder = harbour(info.outputPath("harbour"));
  await openWorkbench(page);
  // Only the browser's own drag gives the page a folder's entries.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  await expect(page.getByRole("radio")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(page.getByRole("button", { name: "Project: pilot" })).toBeVisible();
  await expect(toolRow(page, "wind")).toBeVisible();
  await expect(toolRow(page, "berth")).toBeHidden();

  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByLabel("Folder to search").setInputFiles(folder);
  await page.getByRole("radio", { name: /porter/ }).check();
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(toolRow(page, "berth")).toBeVisible();
});

test("serve FOLDER follows each agent, and opens the largest", async ({ page }, info) => {
  const folder = harbour(info.outputPath("harbour"));
  const server = await serve({}, [folder]);
  try {
    await openWorkbench(page, server.url);
    await expect(toolRow(page, "wind")).toBeVisible();
    await page.getByLabel("Agent or server").selectOption({ label: "porter · 1 tool" });
    await expect(toolRow(page, "berth")).toBeVisible();
    writeFileSync(join(folder, "src/agents/porter.ts"), agentOf("porter", "berth, tide"));
    await expect(toolRow(page, "tide")).toBeVisible();
  } finally {
    await page.close();
    await server.close();
  }
});
