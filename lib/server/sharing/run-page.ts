import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../package-root";

const OPENING = '<script type="application/json" id="whetstone-run">';

/** A run file inside a page that shows it without a server. */
export async function runPageOf(runFile: string): Promise<string> {
  const viewer = await readFile(join(PACKAGE_ROOT, "dist", "viewer.html"), "utf8");
  // With no "<" in it, nothing in the run can end the element or start another.
  return viewer.replace(OPENING, () => OPENING + runFile.replaceAll("<", "\\u003c"));
}

/** The run file in such a page. Any other text is given back as it is. */
export function runFileIn(text: string): string {
  const start = /^\s*</.test(text) ? text.indexOf(OPENING) : -1;
  return start < 0
    ? text
    : text
        .slice(start + OPENING.length)
        .split("</script>", 1)
        .join();
}
