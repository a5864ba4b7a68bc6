import { startHttpServer } from "../test-support/http-server";
import { ask, expectStatus, lastTurn, row, test } from "./conversation";
import { expect } from "./fixtures";
import { pasteAsProject, tab } from "./workbench-page";

const mailTool = (origin: string) => `export const send_mail = tool({
  description: "Send an e-mail",
  inputSchema: z.object({}),
  whetstone: { handler: { kind: "http", method: "POST", url: "${origin}/mail" } },
});`;

test("a stopped write is not repeated unasked, and a silent provider is shown", async ({
  page,
  useProvider,
}) => {
  const api = await startHttpServer(() => {});
  await pasteAsProject(page, mailTool(api.origin));
  await tab(page, "Run").click();
  await page.getByRole("switch", { name: new RegExp(api.origin) }).click();
  const send = { calls: [{ name: "send_mail" }] };
  await useProvider([send, send, { delayMs: 600_000 }, { text: "Not sent again." }]);
  await page.getByRole("button", { name: /^Model:/ }).click();
  await page.getByText("Request options").click();
  await page.getByLabel("Timeout, in seconds").fill("8");
  await page.getByRole("textbox", { name: "Question" }).click();

  await ask(page, "Mail Ada");
  await expect.poll(() => api.requests.length).toBe(1);
  await page.getByRole("button", { name: /^Stop/ }).click();
  await expect(row(page, "send_mail")).toContainText("cancelled, may have taken effect");

  await page.getByRole("button", { name: "Try again" }).last().click();
  await expect(row(page, "send_mail")).toContainText("repeat of write");
  await page.getByRole("button", { name: "Deny" }).click();
  await expect(lastTurn(page)).toContainText("The provider has been silent for", {
    timeout: 15_000,
  });
  await expect(lastTurn(page)).toContainText("model timeout", { timeout: 15_000 });
  await expectStatus(page, "Completed");
  expect(api.requests).toHaveLength(1);

  await page.getByRole("link", { name: "Side by side" }).click();
  await expect(page.getByRole("table", { name: "Differences" })).toContainText(
    /end differently\s*Stopped\s*Completed/,
  );
  api.close();
});
