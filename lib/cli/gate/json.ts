import { sum } from "simple-statistics";
import type { Spending } from "@/lib/domain/experiment";
import type { Checked } from "./check";
import { verdictOf } from "./report";

/** What `eval --json` prints. With several combinations, the counts are their sums. */
export function jsonOf(all: Checked[], { modelCalls }: Spending): object {
  const outcomes = all.map(({ outcome }) => outcome);
  const comparisons = outcomes.map(({ comparison }) => comparison);
  const total = <Key extends string>(items: Record<Key, number>[], ...keys: Key[]): object =>
    Object.fromEntries(keys.map((key) => [key, sum(items.map((item) => item[key]))]));
  const verdicts = new Set(comparisons.map(({ verdict }) => verdict));
  const summed = {
    ...total(outcomes, "cases", "notRun", "passed", "unmeasured", "mocked", "cached"),
    comparison: {
      verdict: verdicts.has("worse")
        ? "worse"
        : verdicts.size > 1
          ? "inconclusive"
          : [...verdicts][0],
      ...total(comparisons, "fixed", "regressed"),
    },
    errors: all.flatMap(({ label, outcome }) => outcome.errors.map((text) => `${label}: ${text}`)),
  };
  const combinations = all.map(({ label, outcome, notes }) => ({ label, ...outcome, notes }));
  return {
    summary: verdictOf(all).verdict,
    ...(all.length === 1 ? combinations[0] : summed),
    modelCalls,
    combinations: all[0]?.flags.isFromFile && combinations,
  };
}
