const QUIET_MS = 200;
const REDRAW_MS = 100;
/** A log cannot redraw a line, so it gets a new one, less often. */
const LOG_MS = 2_000;

export type Progress = {
  /** A function that reports a stage, such as "Searching files". */
  stage: (label: string) => (done: number, total: number) => void;
  clear: () => void;
};

/** Shows on standard error how far a search is, unless it ends at once. */
export function showSearchProgress(): Progress {
  const { stderr } = process;
  let nextAt = performance.now() + (stderr.isTTY ? QUIET_MS : LOG_MS);
  let isDrawn = false;
  return {
    stage: (label) => (done, total) => {
      if (performance.now() < nextAt) return;
      nextAt = performance.now() + (stderr.isTTY ? REDRAW_MS : LOG_MS);
      const line = `${label}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
      stderr.write(stderr.isTTY ? `\r\x1b[K${line}` : `${line}\n`);
      isDrawn = stderr.isTTY;
    },
    clear() {
      if (isDrawn) stderr.write("\r\x1b[K");
    },
  };
}
