import { serve } from "../../test-support/serve";
import { expectAccessible } from "../accessible";
import { ask, expectStatus, lastTurn, row, share } from "../conversation";
import { expect } from "../fixtures";
import { description, openWorkbench } from "../workbench-page";
import {
  applyPatch,
  button,
  chooseFiles,
  chooseInVariantMenu,
  describeTool,
  openStore,
  saveDownload,
  test,
} from "./store-repository";

const TOKEN = "a-long-token-for-this-test";
const QUESTION = "Is MUG-12 in stock?";
const FIX = "Tell whether a product is in stock";

test.use({ env: { WHETSTONE_ACCESS_TOKEN: TOKEN } });

test("a colleague opens a link, forks it on their own server, and sends the fix back", async ({
  page,
  browser,
  repository,
}, info) => {
  await page.goto("/");
  await page.getByLabel("Access token").fill(TOKEN);
  await button(page, "Sign in").click();
  await expect(page.getByRole("link", { name: "Try the example" })).toBeVisible();
  await openWorkbench(page);
  await openStore(page, repository);
  await ask(page, QUESTION);
  await expectStatus(page, "Completed");
  const link = await share(page);

  const theirServer = await serve();
  const colleague = await browser.newPage();
  let reply: string;
  try {
    await test.step("the colleague, who has no token, reads it and takes it along", async () => {
      await colleague.goto(link, { waitUntil: "networkidle" });
      await expect(row(colleague, "searchHelp")).toBeVisible();
      await row(colleague, "Model step 1").click();
      await colleague.getByRole("tab", { name: "Request" }).click();
      await expect(colleague.getByRole("figure", { name: "Request" })).toContainText(QUESTION);
      await expect(colleague.getByRole("button", { name: /Fork/ })).toHaveCount(0);
      const run = await saveDownload(colleague, "Download", info.outputDir);
      expect(run).toMatch(/is-mug-12-in-stock\.whetstone\.json$/);
      await openWorkbench(colleague, theirServer.url);
      await chooseFiles(colleague, run);
      await button(colleague, "Open as a new project").click();
      await expect(lastTurn(colleague).getByRole("heading")).toHaveText(QUESTION);
    });

    reply = await test.step("they fix it, and send their run back", async () => {
      await describeTool(colleague, "listCarriers", "A change of taste");
      await describeTool(colleague, "getAtp", FIX);
      await colleague.getByLabel("Description of sku").fill("The SKU on the label, such as MUG-12");
      await colleague.keyboard.press("ControlOrMeta+Enter");
      await expect(lastTurn(colleague)).toContainText(/Before: searchHelp.*Now: getAtp/);
      await button(colleague, "Share").click();
      return saveDownload(colleague, "Download HTML", info.outputDir);
    });

    await button(page, "Revoke").click();
    await expect(page.getByRole("textbox", { name: "Link" })).toHaveCount(0);
    expect((await colleague.goto(link))?.status()).toBe(404);
    await expect(colleague.getByText("It was revoked")).toBeVisible();
  } finally {
    await colleague.close();
    await theirServer.close();
  }

  await test.step("the author sees what they changed, and takes some of it", async () => {
    await page.keyboard.press("Escape");
    await chooseFiles(page, reply);
    await button(page, "Take its edits…").click();
    await expect(page.getByRole("list", { name: "Edits" })).toContainText(`ATP by location+${FIX}`);
    await page.getByRole("checkbox", { name: "listCarriers" }).uncheck();
    await expectAccessible(page);
    await button(page, "Take 2 edits").click();
    await description(page).press("ControlOrMeta+Enter");
    await expect(lastTurn(page)).toContainText(/Before: searchHelp.*Now: getAtp/);
    await chooseInVariantMenu(page, "Apply to source…");
    await applyPatch(page, repository);
  });

  const diff = repository.git("diff");
  expect(diff).toContain(`+    description: "${FIX}",`);
  expect(diff).toContain("The SKU on the label");
  expect(diff).not.toContain("A change of taste");
  const { stdout } = await repository.whetstone("convert tools.ts --target mcp");
  expect(stdout.match(/The SKU on the label/g)).toHaveLength(1);
});
