import { readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram } from "../scripts/programs.mjs";
import { row } from "./conversation";
import { expect, test } from "./fixtures";
import { button, FIX, failFromFile, fixAndProve } from "./main-path";

const executablePath = findProgram(["firefox-esr", "firefox"]);
test.skip(!executablePath, "Firefox is not installed.");
const downloadsPath = join(tmpdir(), `whetstone-firefox-${process.pid}`);
// This channel drives an ordinary Firefox, over WebDriver BiDi. From 1.65 on, Playwright sends a command
// that Firefox ESR 153 does not have, which is why package.json holds it at 1.64.
test.use({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath, downloadsPath },
});
test.afterAll(() => rmSync(downloadsPath, { recursive: true, force: true }));

/** Playwright does not report Firefox's download of a blob, so the file is looked for on disk. */
async function downloaded(extension: string, text: string): Promise<string> {
  const find = () =>
    readdirSync(downloadsPath)
      .map((name) => join(downloadsPath, name))
      .find((path) => path.endsWith(extension) && readFileSync(path, "utf8").includes(text));
  await expect.poll(find).toBeDefined();
  return find();
}

test("in Firefox, a file of tools leads to a patch and to a page that opens offline", async ({
  page,
  context,
}) => {
  await failFromFile(page);

  const trigger = button(page, "It should have called…");
  // Now and then Firefox opens no menu on the first click.
  await expect(async () => {
    await trigger.click();
    await expect(page.getByRole("menu")).toBeVisible({ timeout: 2_000 });
  }).toPass({ timeout: 15_000 });
  const [opener, menu] = [await trigger.boundingBox(), await page.getByRole("menu").boundingBox()];
  expect(Math.abs(menu.y - (opener.y + opener.height))).toBeLessThan(10);
  expect(menu.x).toBeLessThanOrEqual(opener.x + opener.width);
  expect(menu.x + menu.width).toBeGreaterThanOrEqual(opener.x);
  await page.keyboard.press("Escape");

  await fixAndProve(page);
  await button(page, "Download .patch").click();
  await downloaded(".patch", FIX);
  await page.keyboard.press("Escape");

  await button(page, "Share").click();
  await button(page, "Download HTML").click();
  const path = await downloaded(".html", "</html>");
  const offline = await context.newPage();
  await offline.goto(pathToFileURL(path).href);
  await row(offline, "get_shipment").click();
  await expect(offline.getByRole("region", { name: "Inspector" })).toContainText("get_shipment");
});
