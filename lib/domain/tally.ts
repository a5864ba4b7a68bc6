export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Each bin of latency is this much wider than the last, so its middle is within 5% of all in it. */
const BIN_RATIO = 1.1;
const SHORTEST_MS = 0.01;

/** `discarded` is the run of a trial that was stopped or run again, which its experiment does not count. */
export const ORIGINS = ["workbench", "experiment", "imported", "discarded"] as const;
export type RunOrigin = (typeof ORIGINS)[number];

/** The labels by which Insights groups runs. `model` is `PROVIDER:ID`. */
export type RunLabels = { origin: RunOrigin; model: string; variant: string };

/** A measure is a word, or `word:detail`, such as `outcome:timeout`. */
export type Counts = Map<string, number>;

/**
 * Integer counts, so that a run can be added to a total and subtracted from it again exactly.
 * They are by subject: `RUNS`, or `TOOL` or `INVENTED` followed by the id or the name.
 */
export type CountsBySubject = Map<string, Counts>;

export const RUNS = "runs";
export const TOOL = "tool:";
export const INVENTED = "invented:";

/** The runs with these labels that started in the hour or day from `at`. */
export type TallyRow = RunLabels & { at: number; tally: CountsBySubject };

export function count(counts: Counts, measure: string, amount = 1): void {
  const total = (counts.get(measure) ?? 0) + amount;
  if (total === 0) counts.delete(measure);
  else counts.set(measure, total);
}

export function countsOf<Key>(tally: Map<Key, Counts>, subject: Key): Counts {
  const counts = tally.get(subject) ?? new Map();
  tally.set(subject, counts);
  return counts;
}

export function addTally(
  total: CountsBySubject,
  more: CountsBySubject,
  sign: 1 | -1 = 1,
): CountsBySubject {
  for (const [subject, counts] of more) {
    const into = countsOf(total, subject);
    for (const [measure, amount] of counts) count(into, measure, sign * amount);
    if (into.size === 0) total.delete(subject);
  }
  return total;
}

/** The amounts of all measures `word:detail`, by detail, the largest first. */
export function detailsOf<Detail extends string>(counts: Counts, word: string): [Detail, number][] {
  return [...counts]
    .filter(([measure]) => measure.startsWith(`${word}:`))
    .map(([measure, amount]): [Detail, number] => [
      measure.slice(word.length + 1) as Detail,
      amount,
    ])
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

export function binOf(ms: number): number {
  return Math.round(Math.log(Math.max(ms, SHORTEST_MS)) / Math.log(BIN_RATIO));
}

export function middleOf(bin: number): number {
  return BIN_RATIO ** bin;
}

export function floorTo(at: number, span: number): number {
  return Math.floor(at / span) * span;
}
