import { sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type { Comparison, Grade } from "@/lib/domain/experiment-results";
import { groupBy } from "@/lib/utils/collections";
import { ALPHA, pairedPValue, timesNeeded } from "./statistics";
import { verdictWords } from "./verdict-words";

type Paired = Pick<Case, "id" | "prompt" | "group">;
/** An arm's grades, by the case's position and then by repeat. What has not run is a hole. */
type GradeTable = (Pick<Grade, "firstTry" | "outage"> | undefined)[][];

type Pairing = Pick<Comparison, "arm" | "baseline" | "addedTokens"> & {
  cases: Paired[];
  before: GradeTable;
  after: GradeTable;
  /** How many comparisons the experiment makes. They share the chance of a false verdict. */
  among: number;
  isFinished: boolean;
  usesMatcher: boolean;
};

/** Gathers a value of each case by its paraphrase group. A question asked twice is one too. */
export function clustered<Value>(cases: Paired[], valuesOf: (index: number) => Value[]): Value[][] {
  const clusters = groupBy([...cases.entries()], ([, { prompt, group }]) =>
    group ? `group ${group}` : `prompt ${prompt}`,
  );
  return [...clusters.values()]
    .map((cluster) => cluster.flatMap(([index]) => valuesOf(index)))
    .filter((cluster) => cluster.length > 0);
}

/** Rounded up to two figures, since it is an estimate. */
function roughly(count: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  return Math.ceil(count / unit) * unit;
}

export function compare(pairing: Pairing): Comparison {
  const { cases, before, after, arm, baseline, addedTokens } = pairing;
  const rows = cases.map(({ id }, index) => {
    const row = { id, pairs: 0, passed: 0, difference: 0 };
    for (const [repeat, old] of (before[index] ?? []).entries()) {
      const now = after[index]?.[repeat];
      if (!old || !now || old.outage || now.outage) continue;
      row.pairs += 1;
      row.passed += Number(now.firstTry);
      row.difference += Number(now.firstTry) - Number(old.firstTry);
    }
    return row;
  });
  const paired = rows.filter(({ pairs }) => pairs > 0);
  const idsOf = (fits: (row: (typeof rows)[number]) => boolean): string[] =>
    paired.filter(fits).map(({ id }) => id);
  const differences = clustered(cases, (index) =>
    rows[index]?.pairs ? [rows[index].difference] : [],
  ).map(sum);

  const alpha = ALPHA / pairing.among;
  const gain = sum(differences) / (sum(paired.map(({ pairs }) => pairs)) || 1);
  const pValue = pairedPValue(differences);
  const isSettled = pairing.isFinished && pValue <= alpha;
  const times = isSettled ? undefined : timesNeeded(differences, alpha);
  const facts: Omit<Comparison, "words"> = {
    arm,
    baseline,
    verdict: isSettled ? (gain > 0 ? "better" : "worse") : "inconclusive",
    gain,
    pValue,
    cases: paired.length,
    groups: differences.length,
    fixed: idsOf(({ difference }) => difference > 0),
    regressed: idsOf(({ difference }) => difference < 0),
    stillFailing: idsOf(({ difference, passed, pairs }) => difference === 0 && passed < pairs),
    casesNeeded: times && roughly(Math.max(times, 1.2) * paired.length),
    addedTokens,
  };
  return { ...facts, words: verdictWords(facts, pairing) };
}
