import { expectAccessible } from "./accessible";
import { test } from "./conversation";
import { expect } from "./fixtures";
import { openWorkbench, toolRow } from "./workbench-page";

test("a look-alike pair is confirmed on the model, and renamed in one click", async ({
  page,
  useProvider,
}) => {
  await openWorkbench(page);
  const provider = await useProvider(() => ({
    calls: [{ name: "send_email_notification", arguments: { customer: "Acme", message: "Hello" } }],
  }));
  await page.getByRole("button", { name: /^All findings/ }).click();
  const panel = page.getByRole("region", { name: "Check on my model" });
  await expect(panel).toContainText(/About \d+ model calls/);
  expect(provider.requests).toEqual([]);
  await panel.getByRole("button", { name: "Check on my model" }).click();

  const pair = page.getByRole("listitem").filter({ hasText: "same words in another order" });
  await expect(pair).toContainText(/Confirmed It happened in \d+ of \d+ cases/, {
    timeout: 30_000,
  });
  await expectAccessible(page);
  await pair.getByRole("button", { name: "Other fixes" }).click();
  await pair.getByRole("button", { name: /^Rename to/ }).click();
  await expect(pair).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(toolRow(page, "send_notification_email_for_team")).toBeVisible();
});
