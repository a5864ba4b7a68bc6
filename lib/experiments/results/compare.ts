import { mean, sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type { CaseChange, ComparedArm, Comparison } from "@/lib/domain/experiment-results";
import {
  caseChange,
  caseOutcome,
  hasFailed,
  type JudgedTrial,
  pairsOf,
  type Repeats,
} from "@/lib/domain/passing";
import { groupBy } from "@/lib/utils/collections";
import { ALPHA, pairedPValue, timesNeeded } from "./statistics";
import { verdictText } from "./verdict-words";

type Paired = Pick<Case, "id" | "prompt" | "group">;
/** An arm's grades, by the case's position and then by repeat. */
type GradeTable = Repeats[];

type Pairing = Pick<Comparison, "arm" | "baseline" | "addedTokens"> & {
  cases: Paired[];
  before: GradeTable;
  after: GradeTable;
  /** How many comparisons the experiment makes. They share the chance of a false verdict. */
  among: number;
  isFinished: boolean;
  usesMatcher: boolean;
  firstStep: boolean;
};

/** Groups one value per case by paraphrase group. Cases with the same question also form a group. */
export function clustered<Value>(cases: Paired[], valuesOf: (index: number) => Value[]): Value[][] {
  const clusters = groupBy([...cases.entries()], ([, { prompt, group }]) =>
    group ? `group ${group}` : `prompt ${prompt}`,
  );
  return [...clusters.values()]
    .map((cluster) => cluster.flatMap(([index]) => valuesOf(index)))
    .filter((cluster) => cluster.length > 0);
}

/** Ids of the tools for whose handlers a mock stood in, in any of these trials. */
export function standInsOf(grades: Repeats): string[] {
  return [...new Set(grades.flatMap((grade) => grade?.standIns ?? []))].sort();
}

/** Ids of the tools whose calls were kept from the user's agent, in any of these trials. */
export function withheldOf(grades: Repeats): string[] {
  return [...new Set(grades.flatMap((grade) => grade?.withheld ?? []))].sort();
}

/** Rounded up to two figures, since it is an estimate. */
function roughly(count: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  return Math.ceil(count / unit) * unit;
}

function countWithoutFailure(grades: JudgedTrial[]): number {
  return grades.filter((grade) => !hasFailed(grade)).length;
}

/** From one arm's compared trials, by case. */
function comparedArm(cases: JudgedTrial[][]): ComparedArm {
  const outcomes = cases.map(caseOutcome);
  const shares = cases.map((grades) => countWithoutFailure(grades) / grades.length);
  return {
    rate: shares.length > 0 ? mean(shares) : 0,
    passed: outcomes.filter((outcome) => outcome === "passed").length,
    unmeasured: outcomes.filter((outcome) => outcome === "unmeasured").length,
  };
}

export function compare(pairing: Pairing): Comparison {
  const { cases, arm, baseline, addedTokens } = pairing;
  const rows = cases.map(({ id }, index) => {
    const [old = [], now = []] = [pairing.before[index], pairing.after[index]];
    const pairs = pairsOf(old, now);
    return {
      id,
      before: pairs.map(({ before }) => before),
      after: pairs.map(({ after }) => after),
      change: caseChange(old, now),
      isNoLongerMeasured: caseOutcome(old) === "passed" && caseOutcome(now) === "unmeasured",
    };
  });
  const paired = rows.filter((row) => row.before.length > 0);
  const idsOf = (change: CaseChange): string[] =>
    rows.filter((row) => row.change === change).map(({ id }) => id);
  const differences = clustered(cases, (index) => {
    const { before = [], after = [] } = rows[index] ?? {};
    return before.length > 0 ? [countWithoutFailure(after) - countWithoutFailure(before)] : [];
  }).map(sum);

  const before = comparedArm(paired.map((row) => row.before));
  const after = comparedArm(paired.map((row) => row.after));
  // Rounded, so that equal rates differ by exactly 0.
  const gain = Number((after.rate - before.rate).toFixed(12)) || 0;
  const alpha = ALPHA / pairing.among;
  const pValue = pairedPValue(differences);
  // The test counts trials and the rates count cases. After uneven outages they may disagree.
  const isSettled = pairing.isFinished && pValue <= alpha && gain * sum(differences) > 0;
  const times = isSettled ? undefined : timesNeeded(differences, alpha);
  const facts: Omit<Comparison, "words"> = {
    arm,
    baseline,
    verdict: isSettled ? (gain > 0 ? "better" : "worse") : "inconclusive",
    before,
    after,
    gain,
    pValue,
    cases: paired.length,
    groups: differences.length,
    fixed: idsOf("fixed"),
    regressed: idsOf("regressed"),
    stillFailing: idsOf("stillFailing"),
    noLongerMeasured: rows.filter((row) => row.isNoLongerMeasured).map(({ id }) => id),
    casesNeeded: times && roughly(Math.max(times, 1.2) * paired.length),
    addedTokens,
  };
  const words = verdictText(facts, {
    ...pairing,
    allCases: cases.length,
    hasRepeats: paired.some((row) => row.before.length > 1),
    standIns: standInsOf([...pairing.before, ...pairing.after].flat()),
    withheld: withheldOf([...pairing.before, ...pairing.after].flat()),
  });
  return { ...facts, words };
}
