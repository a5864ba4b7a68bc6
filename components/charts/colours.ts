const SERIES = ["accent", "model", "tool", "wait", "success", "failure"];

/** The colour of the baseline, with which the other series are compared. */
export const BASELINE_COLOUR = "var(--color-faint)";

export function seriesColour(index: number): string {
  return `var(--color-${SERIES[index % SERIES.length]})`;
}
