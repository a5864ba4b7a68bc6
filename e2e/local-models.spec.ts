import { mkdirSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { runtimeFolder } from "../lib/models/local/install-runtime";
import { startMockEmbeddings } from "../test-support/mock-embeddings";
import { startMockHub } from "../test-support/mock-hub";
import { ask, expectStatus, lastTurn } from "./conversation";
import { test as base, expect } from "./fixtures";
import { chooseInMenu, openWorkbench, pasteAsProject } from "./workbench-page";

const test = base.extend<{ hub: Awaited<ReturnType<typeof startMockHub>> }>({
  hub: async ({ browserName: _ }, use) => {
    const hub = await startMockHub(Buffer.alloc(9e6));
    await use(hub);
    await hub.close();
  },
  env: ({ hub }, use) => use({ HF_ENDPOINT: hub.url }),
});

test("a local model shows its size and licence, and downloads with cancel and resume", async ({
  page,
  server,
  hub,
}) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: /^Model:/ }).click();
  const picker = page.getByRole("dialog", { name: "Model" });
  await picker.getByRole("button", { name: "Download a local model" }).click();
  await expect(picker.getByRole("list", { name: "To download" })).toContainText(
    /1\.83 GB, Apache-2\.0.*node-llama-cpp/,
  );
  expect(hub.ranges).toEqual([]);
  // An empty folder counts as the runtime, so npm is not asked.
  mkdirSync(runtimeFolder(server.dataDir, "chat"), { recursive: true });

  hub.status = 503;
  await picker.getByRole("button", { name: "Download", exact: true }).click();
  await expect(picker.getByRole("alert")).toContainText("status 503");
  Object.assign(hub, { status: 200, stop: { after: 6e6 } });
  await picker.getByRole("button", { name: "Download", exact: true }).click();
  await expect(picker).toContainText("6 MB of 1.83 GB");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await picker.getByRole("button", { name: "Cancel" }).click();
  hub.stop = undefined;
  await picker.getByRole("button", { name: "Resume" }).click();
  await expect(picker).toContainText("Ready on this machine");
  expect(hub.ranges.at(-1)).toBe("bytes=5999999-");
  await picker.getByRole("button", { name: "Delete 9 MB" }).click();
  await expect(picker.getByRole("button", { name: "Download", exact: true })).toBeVisible();
});

test("the lint offers the shortlist, and the timeline shows what it sent", async ({ page }) => {
  const names = ["get_weather", ...Array.from({ length: 44 }, (_, at) => `report_${at}`)];
  const inputSchema = { type: "object" };
  await pasteAsProject(page, JSON.stringify(names.map((name) => ({ name, inputSchema }))));
  await page.getByRole("button", { name: /findings/i }).click();
  const findings = page.getByRole("dialog");
  await findings.getByText("1 note").click();
  await findings.getByRole("button", { name: "Turn on the shortlist" }).click();
  await expect(findings).toContainText("The shortlist is on");
  await page.keyboard.press("Escape");

  await ask(page, "What is the weather?");
  await expectStatus(page, "Completed");
  await lastTurn(page)
    .getByText(/^1 of 45 tools, about \d+ tokens saved$/)
    .first()
    .click();
  await expect(page.getByText("The shortlist sent get_weather, search_tools.")).toBeVisible();
  await page.getByRole("button", { name: /^Guards/ }).click();
  await page.getByRole("button", { name: "Tune Shortlist" }).click();
  await page.getByLabel("Embedding model").selectOption("local");
  await expect(page.getByRole("list", { name: "To download" })).toContainText("24 MB, Apache-2.0");
});

test("an embedding model finds look-alikes that share no word", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/rpc\/models/);
  const embeddings = await startMockEmbeddings(/buy|purchase/);
  const tools = ["buy", "purchase", "sail"].map((name) => ({
    name,
    inputSchema: { type: "object" },
  }));
  await pasteAsProject(page, JSON.stringify(tools));
  await page.getByRole("button", { name: /^Model:/ }).click();
  await page.getByLabel("Provider").selectOption("compatible");
  await page.getByLabel("Base URL").fill(embeddings.url);
  await page.getByRole("textbox", { name: "Question" }).click();

  await chooseInMenu(page, "Tool actions", "Similarity map");
  const map = page.getByRole("dialog", { name: "Similarity map" });
  await expect(map).toContainText("No two tools read alike");
  await map.getByText("Compare by meaning too").click();
  await map.getByLabel("Embedding model").selectOption("compatible");
  await expect(map).toContainText("No model is chosen");
  await map.getByLabel("Embedding model id").fill("small");
  await page.keyboard.press("Enter");
  const selected = map.getByRole("region", { name: "Selected pair" });
  await expect(selected.getByRole("heading")).toHaveText(["buy", "purchase"]);
  embeddings.close();
});
