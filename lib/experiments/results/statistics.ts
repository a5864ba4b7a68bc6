import { errorFunction, mean, probit, sum } from "simple-statistics";
import type { Rate } from "@/lib/domain/experiment-results";

/** How often two equal arms may be called different. */
export const ALPHA = 0.05;
const Z = 1.96;
const POWER = 0.8;
/** If the exact test would need more additions than this, the normal approximation is used. */
const MOST_WORK = 4_000_000;

/** Related cases that tend to pass or fail together, as each case's share of passing trials. */
type CaseGroup = number[];

/**
 * Wilson's interval, which holds for few cases and near 0 or 1. It takes as many cases as the
 * clusters are worth: one each where their cases always agree, and never more than there are.
 */
export function rateOf(clusters: CaseGroup[]): Rate {
  const cases = clusters.flat();
  if (cases.length === 0) return { rate: 0, low: 0, high: 1 };
  const rate = mean(cases);
  const spread = sum(clusters.map((each) => (sum(each) - rate * each.length) ** 2));
  const worth = spread > 1e-9 ? (rate * (1 - rate) * cases.length ** 2) / spread : clusters.length;
  const n = Math.min(worth, cases.length);
  const centre = (rate + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n);
  const half = (Z * Math.sqrt((rate * (1 - rate)) / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n);
  return {
    rate,
    low: Math.max(0, Math.min(rate, centre - half)),
    high: Math.min(1, Math.max(rate, centre + half)),
  };
}

/** The chance that `k` of a case's trials, sampled without replacement, all passed. */
export function passK(passed: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k && chance > 0; drawn++)
    chance *= (passed - drawn) / (trials - drawn);
  return chance;
}

/**
 * The two-sided p-value of a paired permutation test, from each cluster's whole-numbered
 * difference. If the arms are equal, each is as likely to have had the other sign. With single
 * cases and no repeats it is McNemar's exact test.
 */
export function pairedPValue(differences: number[]): number {
  const sizes = differences.filter((each) => each !== 0).map(Math.abs);
  const seen = Math.abs(sum(differences));
  if (seen === 0) return 1;
  // The sum is at least as far out as the one seen if the clusters that lost add up to this at most.
  const lost = (sum(sizes) - seen) / 2;
  if (sizes.length * lost > MOST_WORK) {
    const z = (seen - 1) / Math.sqrt(sum(sizes.map((size) => size ** 2)));
    return Math.min(1, 1 - errorFunction(z / Math.SQRT2));
  }
  const chances = new Float64Array(lost + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let total = lost; total >= 0; total--) {
      chances[total] =
        ((chances[total] ?? 0) + (total >= size ? (chances[total - size] ?? 0) : 0)) / 2;
    }
  }
  return Math.min(1, 2 * sum([...chances]));
}

/** By what factor the number of cases must grow to detect these differences with 80% power. */
export function timesNeeded(differences: number[], alpha: number): number | undefined {
  const seen = sum(differences);
  if (seen === 0) return undefined;
  const squares = sum(differences.map((each) => each ** 2));
  return ((probit(1 - alpha / 2) + probit(POWER)) ** 2 * squares) / seen ** 2;
}
