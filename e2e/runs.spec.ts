import { ask, expectStatus, lastTurn, row, SHOP_TOOLS, share, test } from "./conversation";
import { goTo } from "./experiment-page";
import { expect } from "./fixtures";
import { chooseInMenu, description, openWorkbench, pasteAsProject } from "./workbench-page";

const QUESTION = "What's our churn rate this quarter?";

test("runs are listed, open on their own page, and continue in the workbench", async ({ page }) => {
  await openWorkbench(page);
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("link", { name: "Ask a question" }).click();
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  await page.getByRole("button", { name: "New conversation" }).click();
  await expect(page.getByRole("list", { name: "Questions to try" })).toBeVisible();

  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.getByRole("row", { name: QUESTION })).toContainText("Completed");
  await page.getByRole("link", { name: QUESTION }).click();
  await row(page, "get_customer").click();
  await page.getByRole("button", { name: "Edit this tool" }).click();
  await expect(page.getByRole("option", { selected: true, name: /get_customer/ })).toBeVisible();
  await expect(lastTurn(page).getByRole("heading")).toHaveText(QUESTION);
});

test("a link opens read-only, and forks into a workbench on the same server", async ({
  page,
  browser,
}) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  await expect(lastTurn(page)).toContainText("no LLM");

  const reader = await browser.newPage();
  await reader.goto(await share(page));
  await expect(row(reader, "get_customer")).toBeVisible();
  await expect(reader.getByRole("textbox")).toHaveCount(0);
  await reader.getByText("Tools offered").click();
  await expect(reader.getByRole("list", { name: "Tools offered" })).toContainText("get_metrics");

  await reader.getByRole("button", { name: "Fork into my workbench" }).click();
  await reader.getByRole("button", { name: "Try again" }).last().click();
  await expect(lastTurn(reader)).toContainText("No change");
  expect(new URL(reader.url()).pathname).not.toBe(new URL(page.url()).pathname);
  await reader.close();
});

test("runs of one question are told apart, and each reruns on its own model", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await ask(page, "Look up order 7");
  await expectStatus(page, "Completed");
  const provider = await useProvider(() => ({ text: "Hello." }));
  await row(page, "Model step 2").click();
  await page.getByRole("button", { name: "Rerun from here…" }).click();
  await page.getByRole("button", { name: "Rerun and compare" }).click();
  const fork = page.getByRole("region", { name: "Run B" });
  await expect(fork.getByRole("article").last()).toContainText(/Completed.*Model step 2/);
  expect(provider.requests).toEqual([]);

  await goTo(page, "Workbench");
  await description(page).fill("Edited");
  await page.getByRole("button", { name: /^Guards/ }).click();
  await page.getByRole("radio", { name: "Naive" }).check();
  await page.keyboard.press("Escape");
  await description(page).press("ControlOrMeta+Enter");
  await page.getByRole("link", { name: "Side by side" }).click();
  await expect(page.getByRole("table", { name: "Differences" })).toContainText(
    /Guards\s*Hardened\s*Naive/,
  );
  await goTo(page, "Runs");
  await expect(page.getByRole("row", { name: "Look up order 7" })).toContainText([
    "Rerun · Draft (get_order) · Naive guards",
    "Fork · As written",
    "As written",
  ]);
});

test("two variants are asked a follow-up with the conversation so far", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider(({ body }) => ({ text: `I read ${body.messages.length} messages.` }));
  await ask(page, "First");
  await expectStatus(page, "Completed");
  await chooseInMenu(page, /^Variant:/, "Ask two variants or models…");
  await page.getByRole("textbox", { name: "Question for both" }).fill("Second");
  await page.getByRole("button", { name: "Ask both" }).click();
  await expect(page.getByRole("region", { name: /^Run [AB]$/ })).toContainText([
    /Earlier.*I read 3 messages/,
    /Later.*I read 3 messages/,
  ]);
});

test("the workbench shows neither a deleted run nor another project's", async ({ page }) => {
  await openWorkbench(page);
  await page.getByRole("button", { name: QUESTION }).click();
  await expectStatus(page, "Completed");
  const example = new URL(page.url());
  await pasteAsProject(page, SHOP_TOOLS);
  await openWorkbench(page, new URL(page.url()).pathname + example.search);
  await expect(page.getByText("This project has no such run")).toBeVisible();

  await openWorkbench(page, example.href);
  await expectStatus(page, "Completed");
  await goTo(page, "Runs");
  await page.getByRole("link", { name: QUESTION }).click();
  await page.waitForURL(/runs\/\w+/);
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("link", { name: "Ask a question" }).click();
  await expect(page.getByRole("list", { name: "Questions to try" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
});

test("markup in a tool's text stays text, and its pages load without an error", async ({
  page,
}) => {
  const markup = "</script><!--<p><div><b>bold</b>\r\n</textarea>&amp;";
  const text = JSON.stringify(`Echo ${markup}`);
  await pasteAsProject(
    page,
    `export const echo = tool({ description: ${text}, inputSchema: z.object({}), execute: async () => ${text} });`,
  );
  await ask(page, "Echo");
  await expectStatus(page, "Completed");
  const { pathname, searchParams } = new URL(page.url());
  const id = searchParams.get("run");
  for (const path of [`?run=${id}`, `/runs/${id}`, `/compare?a=${id}&b=${id}`]) {
    await page.goto(pathname + path, { waitUntil: "networkidle" });
    await expect(lastTurn(page)).toContainText("<b>bold</b>");
  }
});
