import { json } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { ask, expectStatus, FIVE_FAULTS, lastTurn, row, SHOP_TOOLS, test } from "./conversation";
import { expect } from "./fixtures";
import { chooseInMenu, openStart, openWorkbench, pasteAsProject } from "./workbench-page";

test("pasted Zod tools run against a provider, and the inspector shows what passed", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  const provider = await useProvider([
    { reasoning: "I need the order.", calls: [{ name: "get_order", arguments: { id: "7" } }] },
    { text: "It has **shipped**. <b>raw</b> ![logo](/logo.png)" },
  ]);
  await page.getByText("System prompt").click();
  await page.getByRole("textbox", { name: "System prompt" }).fill("Be brief.");
  await ask(page, "Where is order 7?");
  await expectStatus(page, "Completed");

  const answer = page.getByRole("region", { name: "Answer" });
  await expect(answer.getByRole("strong")).toHaveText("shipped");
  await expect(answer).toContainText("<b>raw</b> [image: logo]");

  const inspector = page.getByRole("region", { name: "Inspector" });
  const part = (name) => inspector.getByRole("region", { name, exact: true });
  await page.getByRole("tree").press("ArrowDown");
  await expect(part("Reasoning")).toContainText("I need the order.");
  await expect(inspector).toContainText(/Finish\s*tool calls.*Input tokens\s*100.*Cost\s*unknown/);
  await inspector.getByRole("tab", { name: "Request" }).click();
  const request = JSON.parse(await inspector.getByRole("figure").innerText());
  expect(request).toEqual(provider.requests[0].body);
  expect(request.messages[0].content).toBe("Be brief.");

  await page.getByRole("tree").press("ArrowDown");
  await expect(part("Repairs")).toContainText('id: "7" → 7');
  await expect(part("Console")).toContainText("looking up 7");
  await expect(part("Result")).toContainText('"status": "shipped"');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(inspector).toHaveCount(0);
});

test("five faults show by kind without a click, and parallel calls overlap", async ({
  page,
  useProvider,
}) => {
  await page.setViewportSize({ width: 1280, height: 900 });
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider(FIVE_FAULTS);
  await ask(page, "Where is order 1017, and can we send another?");
  await expectStatus(page, "Completed");

  const kinds = [
    "model 429 rate limit",
    "tool 429",
    "invalid arguments",
    "truncated",
    "unknown tool",
  ];
  for (const kind of kinds) {
    await expect(lastTurn(page).getByText(kind, { exact: true })).toBeInViewport({ ratio: 1 });
  }
  await expect(row(page, "Model step 1")).toContainText("Retry after 1 s: Rate limit reached");

  const bars = await Promise.all(
    ["get_order", "get_customer", "check_stock"].map((name) =>
      row(page, name)
        .getByTitle(/^tool: /)
        .first()
        .boundingBox(),
    ),
  );
  expect(Math.max(...bars.map(({ x }) => x))).toBeLessThan(
    Math.min(...bars.map(({ x, width }) => x + width)),
  );
});

test("the resilience example shows each guard at work", async ({ page }) => {
  await openStart(page);
  await chooseInMenu(page, "More", "Resilience");

  for (const [question, sign] of [
    [/in stock/, /tool 429\s*×2/],
    [/exchange rate/, /fallback: read_archive/],
    [/track its parcel/, /awaiting a dependency/],
    [/^Quote/, /cache hit/],
    [/^Escalate/, /escalate_ticket → assign_owner → escalate_ticket/],
  ]) {
    await page.getByRole("button", { name: question }).click();
    await expectStatus(page, "Completed");
    await expect(lastTurn(page)).toContainText(sign);
    await page.getByRole("button", { name: "New conversation" }).click();
  }
});

test("a failed run says why, and what to do", async ({ page, useProvider }) => {
  await openWorkbench(page);
  await useProvider([{ status: 401, message: "That key is unknown." }]);
  await ask(page, "Hello");
  await expectStatus(page, "Failed");
  await expect(lastTurn(page).getByRole("alert")).toContainText(/That key is unknown.*Settings/);
});

test("a long run holds only the rows in view, and a huge result only its opening", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  const counts = [...Array(80).keys(), 10_000];
  await useProvider([
    { calls: counts.map((count) => ({ name: "export_orders", arguments: { count } })) },
    { text: "Done." },
  ]);
  await ask(page, "Export everything");
  await expectStatus(page, "Completed");
  expect(await page.getByRole("treeitem").count()).toBeLessThan(40);

  await page.getByRole("tree").press("End");
  await page.getByRole("tree").press("ArrowUp");
  await expect(page.getByRole("treeitem", { selected: true })).toBeInViewport();
  await page.getByRole("button", { name: "Load the whole result" }).click();
  const result = page.getByRole("region", { name: "Result", exact: true });
  await expect(result).toContainText("8,500 more items");
  const download = page.waitForEvent("download");
  await result.getByRole("button", { name: "Download all" }).click();
  expect(await json(await (await download).createReadStream())).toHaveLength(10_000);
});
