import { mean, sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type {
  ArmResults,
  CaseChange,
  ComparedArm,
  Comparison,
} from "@/lib/domain/experiment-results";
import {
  caseChange,
  caseOutcome,
  hasFailed,
  type JudgedTrial,
  pairsOf,
  type Repeats,
} from "@/lib/domain/passing";
import { groupBy } from "@/lib/utils/collections";
import { type Evidence, sequentialTest } from "./sequential-test";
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
  /** If it may stop early: the groups of cases, by position, in the order in which they run. */
  sequence?: number[][];
  usesMatcher: boolean;
  comparesModels: boolean;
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

/** Which model judged answers in these trials, and why parts of cases were not checked. */
export function rubricNotesOf(grades: Repeats): Pick<ArmResults, "judgedBy" | "unchecked"> {
  const judgedBy = grades.find((grade) => grade?.judged)?.judged?.by;
  const unchecked = [...new Set(grades.flatMap((grade) => grade?.unchecked ?? []))];
  return { ...(judgedBy && { judgedBy }), ...(unchecked.length > 0 && { unchecked }) };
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

/**
 * An experiment that may stop early gets two tests, which share the chance of a false verdict: the
 * sequential one on the groups that have run so far, and at the end the usual one.
 */
function evidenceOf(
  { sequence, before, after, isFinished }: Pairing,
  differenceAt: (index: number) => number[],
  differences: number[],
): Evidence {
  const atEnd = { pValue: pairedPValue(differences), direction: Math.sign(sum(differences)) };
  if (!sequence) return atEnd;
  const isOpen = (index: number): boolean =>
    [before, after].some((table) => table[index]?.includes(undefined));
  // Later groups wait for the earlier ones, since a trial that fails may end sooner than one that passes.
  const open = sequence.findIndex((group) => group.some(isOpen));
  const done = open < 0 ? sequence : sequence.slice(0, open);
  const soFar = sequentialTest(done.map((group) => sum(group.flatMap(differenceAt))));
  const { pValue, direction } = isFinished && atEnd.pValue < soFar.pValue ? atEnd : soFar;
  return { pValue: Math.min(1, 2 * pValue), direction };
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
  const differenceAt = (index: number): number[] => {
    const { before = [], after = [] } = rows[index] ?? {};
    return before.length > 0 ? [countWithoutFailure(after) - countWithoutFailure(before)] : [];
  };
  const differences = clustered(cases, differenceAt).map(sum);

  const before = comparedArm(paired.map((row) => row.before));
  const after = comparedArm(paired.map((row) => row.after));
  // Rounded, so that equal rates differ by exactly 0.
  const gain = Number((after.rate - before.rate).toFixed(12)) || 0;
  const alpha = ALPHA / pairing.among;
  const { pValue, direction } = evidenceOf(pairing, differenceAt, differences);
  const mayJudge = pairing.isFinished || pairing.sequence !== undefined;
  // The test counts trials and the rates count cases. After uneven outages they may disagree.
  const isSettled = mayJudge && pValue <= alpha && gain * direction > 0;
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
    mayStopEarly: pairing.sequence !== undefined,
    allCases: cases.length,
    hasRepeats: paired.some((row) => row.before.length > 1),
    standIns: standInsOf([...pairing.before, ...pairing.after].flat()),
    withheld: withheldOf([...pairing.before, ...pairing.after].flat()),
    ...rubricNotesOf([...pairing.before, ...pairing.after].flat()),
  });
  return { ...facts, words };
}
