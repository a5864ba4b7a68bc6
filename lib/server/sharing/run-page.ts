import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { mapInTurns } from "@/lib/utils/event-loop";
import { PACKAGE_ROOT } from "../package-root";

const OPENING = '<script type="application/json" id="whetstone-run">';

/** A run file inside a page that shows it without a server. Both are text in pieces. */
export async function runPageOf(runFile: string[]): Promise<string[]> {
  const viewer = await readFile(join(PACKAGE_ROOT, "dist", "viewer.html"), "utf8");
  const at = viewer.indexOf(OPENING) + OPENING.length;
  // With no "<" in it, nothing in the run can end the element or start another.
  const escaped = await mapInTurns(runFile, (piece) => piece.replaceAll("<", "\\u003c"));
  return [viewer.slice(0, at), ...escaped, viewer.slice(at)];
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
