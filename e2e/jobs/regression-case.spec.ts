import { calls, says, user } from "../../test-support/transcripts";
import { expectAccessible } from "../accessible";
import { lastTurn } from "../conversation";
import { goTo } from "../experiment-page";
import { expect } from "../fixtures";
import { description, openWorkbench } from "../workbench-page";
import {
  applyPatch,
  button,
  chooseInVariantMenu,
  describeTool,
  openStore,
  saveDownload,
  test,
} from "./store-repository";

const FIX = "Track an order's parcel: tell where it is now";
const MESSAGES = [
  { role: "system", content: "You are the assistant of a shop." },
  user("Which carriers do you ship with?"),
  ...calls("listCarriers", {}, ["DHL", "DPD", "UPS"]),
  says("DHL, DPD and UPS."),
  user("Where is the parcel for order A-1042?"),
  ...calls("searchHelp", { query: "parcel A-1042" }, { results: [] }),
  says("Your parcel is in Leeds and arrives tomorrow. I've sent you the tracking link."),
];

test("a production transcript failed, and the user ends with a regression case in CI", async ({
  page,
  repository,
}) => {
  const { path, whetstone } = repository;
  await openWorkbench(page);
  await openStore(page, repository);
  const store = page.url();

  await test.step("paste the request from the log, and read what went wrong", async () => {
    const tools = JSON.parse((await whetstone("convert tools.ts --target openai")).stdout);
    await page.getByRole("textbox", { name: "Question" }).evaluate(
      (box, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        box.dispatchEvent(
          new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
        );
      },
      JSON.stringify({ model: "gpt-4o", tools, messages: MESSAGES }, null, 2),
    );
    await page.getByRole("checkbox", { name: "Import into a new project instead" }).check();
    await button(page, "Import and diagnose").click();
    const diagnoses = page.getByRole("region", { name: "Diagnoses" });
    await expect(diagnoses).toContainText(/Claimed action\s*heuristic.*Answer from nothing/);
    await expect(lastTurn(page)).toContainText("Order only");
    await expect(lastTurn(page)).not.toContainText(/\d ms/);
    await expectAccessible(page);
    await diagnoses.getByRole("button", { name: "Edit its description" }).click();
    await expect(description(page)).toHaveValue(/^Search the help articles/);
  });

  await test.step("fix it, and keep the turn that went right", async () => {
    await describeTool(page, "getFulfillment", FIX);
    await lastTurn(page).getByRole("button", { name: "Rerun…" }).click();
    await button(page, "Rerun and compare").click();
    const differences = page.getByRole("table", { name: "Differences" });
    await expect(differences).toContainText(`Carrier data${FIX}`);
    await expect(differences).toContainText(
      /diverge at step 1: different tools\s*searchHelp\s*getFulfillment/,
    );
    const fixed = page.getByRole("region", { name: "Run B" });
    await fixed.getByRole("button", { name: "Keep as a case" }).click();
    await expect(fixed).toContainText("Kept as a case that expects getFulfillment");
    await expectAccessible(page);
  });

  await goTo(page, "Cases");
  await saveDownload(page, "Export", path("src/agent"));
  const line = await page
    .getByRole("figure", { name: "Command for CI" })
    .locator("pre")
    .innerText();
  const runCi = () => whetstone(line.replace("whetstone ", ""));
  expect(await runCi()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Called `searchHelp` instead of `getFulfillment`"),
  });

  await test.step("carry the fix over to the real file", async () => {
    await openWorkbench(page, store);
    await chooseInVariantMenu(page, "Take edits from a project…");
    await expect(page.getByRole("list", { name: "Edits" })).toContainText(FIX);
    await button(page, "Take 1 edit").click();
    await chooseInVariantMenu(page, "Apply to source…");
    await applyPatch(page, repository);
  });
  expect(await runCi()).toMatchObject({ status: 0, stdout: expect.stringContaining("1 of 1") });
});
