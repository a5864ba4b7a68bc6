import { existsSync, readFileSync } from "node:fs";
import { expectAccessible } from "./accessible";
import { expect, test } from "./fixtures";
import { followTutorial } from "./tutorial";
import { openStart } from "./workbench-page";

test("a newcomer with no key follows the tutorial, word for word, to a patch", async ({ page }) => {
  await openStart(page, "/");
  const downloading = page.waitForEvent("download", { timeout: 0 });
  await followTutorial(page, async (picture) => {
    expect(existsSync(new URL(`../docs/${picture}`, import.meta.url)), picture).toBe(true);
    await expectAccessible(page);
  });
  const patch = readFileSync(await (await downloading).path(), "utf8");
  expect(patch.match(/^\+ +description: /gm)).toHaveLength(3);
});
