import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect } from "./fixtures";
import { description, toolRow } from "./workbench-page";

const TUTORIAL = new URL("../docs/tutorial.md", import.meta.url);
const INSTRUCTION =
  /\*\*(?<click>[^*]+)\*\*|Select `(?<select>\w+)`|^> (?<write>.+)|<kbd>(?<press>[^<]+)<|(?<=\s)_(?<see>\S.*?)_(?=[\s.,])|!\[.*\]\((?<picture>.+)\)/gm;

/**
 * Does what the tutorial says, in its own words: clicks what is bold, types what is quoted, presses
 * its keys, and waits to see what is in italics.
 */
export async function followTutorial(page: Page, onPicture: (file: string) => unknown) {
  for (const { groups = {} } of readFileSync(TUTORIAL, "utf8").matchAll(INSTRUCTION)) {
    const { click: name, select, write, press, see, picture } = groups;
    if (name) await page.getByRole("button", { name }).or(page.getByRole("link", { name })).click();
    if (select) await toolRow(page, select).click();
    if (write) await description(page).fill(write);
    if (press) await page.keyboard.press(press.replace("Ctrl", "ControlOrMeta"));
    if (see) {
      const shown = page.getByText(see).filter({ visible: true });
      await expect(shown.first()).toBeVisible({ timeout: 60_000 });
    }
    if (picture) await onPicture(picture);
  }
}
