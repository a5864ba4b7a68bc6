const SERIES = ["accent", "model", "tool", "wait", "success", "failure"];

/** For what the others are measured against. */
export const BASELINE_COLOUR = "var(--color-faint)";

export function seriesColour(index: number): string {
  return `var(--color-${SERIES[index % SERIES.length]})`;
}
