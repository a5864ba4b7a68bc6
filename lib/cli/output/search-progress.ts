import type { SearchProgress } from "@/lib/sources/folder/search-folder";

const QUIET_MS = 300;
const REDRAW_MS = 100;
/** A log cannot redraw a line, so it gets a new one, less often. */
const LOG_MS = 2_000;

/** Shows on standard error how far a search is, unless it ends at once. */
export function showSearchProgress(): { show: SearchProgress; clear: () => void } {
  const { stderr } = process;
  let nextAt = performance.now() + (stderr.isTTY ? QUIET_MS : LOG_MS / 2);
  let isDrawn = false;
  return {
    show(read, total) {
      const isLast = read === total;
      if (performance.now() < nextAt && !(isLast && isDrawn)) return;
      nextAt = performance.now() + (stderr.isTTY ? REDRAW_MS : LOG_MS);
      const line = `Searching for tools: ${read.toLocaleString("en")} of ${total.toLocaleString("en")} files`;
      stderr.write(stderr.isTTY ? `\r${line}` : `${line}\n`);
      isDrawn = stderr.isTTY;
    },
    clear() {
      if (isDrawn) stderr.write("\r\x1b[K");
    },
  };
}
