import { once } from "node:events";
import { connect, createServer } from "node:net";
import { ask, expectStatus, lastTurn, row, SHOP_TOOLS, share, test } from "./conversation";
import { expect } from "./fixtures";
import { pasteAsProject } from "./workbench-page";

const WORDS = Array.from({ length: 150 }, (_, index) => `w${index}`).join(" ");
const refund = (id) => ({ name: "refund_order", arguments: { id } });

/** Stands between the browser and this test's server, so that the line can be cut. */
async function startRelay(url) {
  const sockets = new Set();
  const relay = createServer((socket) => {
    const upstream = connect(Number(new URL(url).port), "127.0.0.1");
    for (const end of [socket, upstream]) sockets.add(end.on("error", () => {}));
    socket.pipe(upstream).pipe(socket);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { port } = relay.address();
  return {
    through: (address) => Object.assign(new URL(address), { port }).href,
    cut() {
      relay.close();
      for (const socket of sockets) socket.destroy();
    },
    mend: () => relay.listen(port, "127.0.0.1"),
  };
}

test("a reload and a dropped connection lose nothing and double nothing", async ({
  page,
  server,
  useProvider,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  await pasteAsProject(page, SHOP_TOOLS);
  // The reply never ends, so all of its text on the page comes from the stream.
  const provider = await useProvider([
    { calls: [{ name: "get_order", arguments: { id: 1 } }] },
    { text: WORDS, chunkSize: 4, chunkDelayMs: 40, stopAfter: 160, end: "hang" },
  ]);
  await ask(page, "Count");
  const answer = page.getByRole("region", { name: "Answer" });
  await expect(answer).toContainText("w3");

  const relay = await startRelay(server.url);
  await page.goto(relay.through(page.url()));
  await expect(answer).toContainText("w10");
  relay.cut();
  await expect(page.getByText("The connection was lost")).toBeVisible();
  relay.mend();
  await expect(page.getByText("The connection was lost")).toHaveCount(0);

  await expect(answer).toContainText("w145");
  expect(WORDS.startsWith(await answer.innerText())).toBe(true);
  await expect(page.getByRole("treeitem")).toHaveCount(3);
  expect(provider.requests).toHaveLength(2);
  await page.goto("about:blank");
  relay.cut();
});

test("Stop ends a tool that never resolves, and the conversation goes on", async ({
  page,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  const provider = await useProvider([
    { calls: [{ name: "get_order", arguments: { id: 1 } }, { name: "wait_for_ever" }] },
    { text: "Going on." },
  ]);
  await ask(page, "Wait");
  await expect(row(page, "get_order")).toContainText("shipped");
  const bar = row(page, "wait_for_ever").getByTitle(/^tool: /);
  await expect(bar).not.toHaveAttribute("title", await bar.getAttribute("title"));

  await page.getByRole("button", { name: "Stop" }).click();
  await expectStatus(page, "Cancelled");
  await expect(row(page, "wait_for_ever")).toContainText("cancelled");

  await ask(page, "go on");
  await expect(lastTurn(page)).toContainText("Going on.");
  await page.reload();
  await expect(page.getByRole("article", { name: "Turn" })).toHaveCount(2);
  expect(provider.requests.map(({ refusal }) => refusal)).toEqual([undefined, undefined]);
});

test("calls wait to be approved or denied, while a link follows live", async ({
  page,
  context,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider([{ calls: [refund(1), refund(2)] }, { text: "One refunded." }]);
  await ask(page, "Refund both");
  await expectStatus(page, "Needs you");

  const reader = await context.newPage();
  await reader.goto(await share(page));
  await page.keyboard.press("Escape");
  await expectStatus(reader, "Needs you");
  await expect(reader.getByRole("button", { name: "Approve" })).toHaveCount(0);

  await row(page, "refund_order").first().getByRole("button", { name: "Approve" }).dblclick();
  await expect(lastTurn(page).getByRole("tree")).toBeFocused();
  await row(page, "refund_order").last().getByRole("button", { name: "Deny" }).click();
  for (const viewer of [page, reader]) {
    await expectStatus(viewer, "Completed");
    await expect(row(viewer, "refund_order")).toHaveText([/"refunded": 1/, /denied/]);
  }
});

test("a link that is revoked while it is open stops showing the run", async ({
  page,
  browser,
  useProvider,
}) => {
  await pasteAsProject(page, SHOP_TOOLS);
  await useProvider([{ calls: [refund(1)] }, { text: "Refunded." }]);
  await ask(page, "Refund it");
  const reader = await browser.newPage();
  await reader.goto(await share(page));
  await expectStatus(reader, "Needs you");

  await page.getByRole("button", { name: "Revoke" }).click();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(reader.getByText("It was revoked")).toBeVisible();
  await reader.close();
});
