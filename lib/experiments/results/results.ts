import { isDeepStrictEqual } from "node:util";
import { mean, quantile, sum } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import { expectedCallsIn } from "@/lib/domain/case-tools";
import type { Arm, ExperimentDesign } from "@/lib/domain/experiment";
import type {
  ArmResults,
  CaseTally,
  Grade,
  Rate,
  Results,
  Spent,
  Trial,
  TrialFilter,
} from "@/lib/domain/experiment-results";
import { caseOutcome, trialOutcome } from "@/lib/domain/passing";
import { drawnBlocks } from "../trials/schedule";
import { clustered, compare, rubricNotesOf, standInsOf, withheldOf } from "./compare";
import { passK, rateOf } from "./statistics";
import { hasTwoModels } from "./verdict-words";

/** An arm's grades, by the case's position and then by repeat. */
type GradeTable = (Grade | undefined)[][];

function isGraded(grade: Grade | undefined): grade is Grade {
  return grade !== undefined && trialOutcome(grade) !== "outage";
}

function hasPassed(grade: Grade): boolean {
  return trialOutcome(grade) === "passed";
}

function spentBy(grades: Grade[]): Spent | undefined {
  if (grades.length === 0) return undefined;
  return {
    durationMs: mean(grades.map(({ durationMs }) => durationMs)),
    steps: mean(grades.map(({ steps }) => steps)),
    tokens: meanOf(
      grades.map(({ inputTokens, outputTokens = 0 }) => inputTokens && inputTokens + outputTokens),
    ),
    costUsd: meanOf(grades.map(({ costUsd }) => costUsd)),
  };
}

function tallyOf(repeats: GradeTable[number], expected = 0): CaseTally {
  const grades = repeats.filter(isGraded);
  return {
    outcome: caseOutcome(repeats),
    trials: grades.length,
    firstTry: grades.filter(({ firstTry }) => firstTry).length,
    recovered: grades.filter(({ recovered }) => recovered).length,
    passed: grades.filter(hasPassed).length,
    failure: grades.find(({ failure }) => failure)?.failure,
    isJudged: grades.some(({ judged }) => judged) || undefined,
    spent:
      expected > 1
        ? spentBy(grades.filter(({ recovered, cached }) => recovered && !cached))
        : undefined,
  };
}

function meanOf(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? mean(known) : undefined;
}

function countsOf(grades: Grade[]): Pick<ArmResults, "failures" | "confusions"> {
  const failures: ArmResults["failures"] = {};
  const cells = new Map<string, ArmResults["confusions"][number]>();
  for (const { failure, confusions } of grades) {
    if (failure) failures[failure] = (failures[failure] ?? 0) + 1;
    // A cell opens its runs, so a run with the same call twice counts in it once.
    const distinct = new Map(confusions.map((cell) => [`${cell.expected}\0${cell.called}`, cell]));
    for (const [key, cell] of distinct) {
      cells.set(key, { ...cell, count: (cells.get(key)?.count ?? 0) + 1 });
    }
  }
  return { failures, confusions: [...cells.values()] };
}

/**
 * Each arm's grades by case, of only the repeats that every arm has graded. An arm with no graded
 * trial at all has no rate to stand beside the others, and takes nothing from them.
 */
function ratedGrades(tables: GradeTable[]): Grade[][][] {
  const started = tables.filter((table) => table.some((row) => row.some(isGraded)));
  return tables.map((table) =>
    table.map((row, index) =>
      row
        .filter((_, repeat) => started.every((other) => isGraded(other[index]?.[repeat])))
        .filter(isGraded),
    ),
  );
}

/**
 * By case, whether its recovery was measured. A case that expects a tool with a stand-in is left
 * out even where the model never reached that tool, or only such failures would be left to rate.
 */
function measuredCases(cases: Case[], tables: GradeTable[]): boolean[] {
  const standIns = new Set(standInsOf(tables.flat(2)));
  return cases.map(
    (test, index) =>
      !expectedCallsIn(test).some(({ tool }) => standIns.has(tool)) &&
      !tables.some((table) =>
        table[index]?.some((grade) => grade?.standIns || grade?.cutShort || grade?.unchecked),
      ),
  );
}

/** By case, whether the model got the results of its calls. A case that expects a withheld tool cannot. */
function followedCases(cases: Case[], tables: GradeTable[]): boolean[] {
  const withheld = new Set(withheldOf(tables.flat(2)));
  return cases.map(
    ({ expect }, index) =>
      !expect.some(({ tool }) => withheld.has(tool)) &&
      !tables.some((table) => table[index]?.some((grade) => grade?.callsOnly)),
  );
}

type ArmCounts = Pick<
  ArmResults,
  | "trials"
  | "outages"
  | "cases"
  | "mocked"
  | "cached"
  | "standIns"
  | "withheld"
  | "judgedBy"
  | "unchecked"
  | "failures"
  | "confusions"
>;

function armCounts(table: GradeTable, tallies: CaseTally[]): ArmCounts {
  const all = table.flat();
  const grades = all.filter(isGraded);
  const withheld = withheldOf(all);
  const cases = { passed: 0, unmeasured: 0, failed: 0, outage: 0, "not-run": 0 };
  for (const { outcome } of tallies) cases[outcome] += 1;
  return {
    trials: grades.length,
    outages: all.filter((grade) => grade?.outage).length,
    cases,
    mocked: all.reduce((total, grade) => total + (grade?.mocked ?? 0), 0),
    cached: sum(all.map((grade) => grade?.cached ?? 0)) || undefined,
    standIns: standInsOf(all),
    ...(withheld.length > 0 && { withheld }),
    ...rubricNotesOf(all),
    ...countsOf(grades),
  };
}

type ArmRates = Omit<ArmResults, keyof ArmCounts | "toolTokens">;

/** By case: whether it counts in the pass rate, and whether in the rate after recovery. */
type Measured = Record<"passing" | "recovery", boolean[]>;

function armRates(cases: Case[], rated: Grade[][], isMeasured: Measured): ArmRates {
  const rate = (rows: Grade[][], holds: (grade: Grade) => boolean): Rate =>
    rateOf(
      clustered(cases, (index) =>
        rows[index]?.length ? [rows[index].filter(holds).length / rows[index].length] : [],
      ),
    );
  const grades = rated.flat();
  const measured = rated.map((row, index) => (isMeasured.passing[index] ? row : []));
  const followed = measured.map((row, index) => (isMeasured.recovery[index] ? row : []));
  const most = measured.reduce((most, row) => Math.max(most, row.length), 0);
  const durations = grades.filter(({ cached }) => !cached).map(({ durationMs }) => durationMs);
  const [median = 0, p95 = 0] = durations.length > 0 ? quantile(durations, [0.5, 0.95]) : [];
  return {
    rated: grades.length,
    firstTry: rate(rated, ({ firstTry }) => firstTry),
    measuredCases: measured.filter((row) => row.length > 0).length,
    passed: most > 0 ? rate(measured, hasPassed) : undefined,
    recovered:
      followed.flat().length > 0 ? rate(followed, ({ recovered }) => recovered) : undefined,
    passK: Array.from({ length: most }, (_, index) =>
      mean(
        measured
          .filter((row) => row.length > index)
          .map((row) => passK(row.filter(hasPassed).length, row.length, index + 1)),
      ),
    ),
    steps: meanOf(grades.map(({ steps }) => steps)) ?? 0,
    inputTokens: meanOf(grades.map(({ inputTokens }) => inputTokens)),
    outputTokens: meanOf(grades.map(({ outputTokens }) => outputTokens)),
    costUsd: meanOf(grades.map(({ costUsd }) => costUsd)),
    tokensSaved: meanOf(grades.map(({ tokensSaved }) => tokensSaved)),
    latencyMs: durations.length === 0 && grades.length > 0 ? undefined : { median, p95 },
  };
}

function baselineOf(arms: Arm[], index: number): number {
  const conditions = arms.map(({ model, guards, faults, toolCount }) => [
    model,
    guards,
    faults,
    toolCount,
  ]);
  const first = conditions.findIndex((each) => isDeepStrictEqual(each, conditions[index]));
  return first < index ? first : 0;
}

/** What the trials so far come to. `toolTokens` is by arm. */
export function resultsOf(
  { plan, cases }: Pick<ExperimentDesign, "plan" | "cases">,
  trials: Trial[],
  toolTokens: number[],
): Results {
  const positions = new Map(cases.map(({ id }, index) => [id, index]));
  const tables = plan.arms.map(
    (): GradeTable => cases.map(() => Array(plan.repeats).fill(undefined)),
  );
  for (const { arm, caseId, repeat, grade } of trials) {
    const row = tables[arm]?.[positions.get(caseId) ?? -1];
    if (row) row[repeat] = grade;
  }
  const tallies = tables.map((table) =>
    table.map((row, index) => tallyOf(row, cases[index]?.expect.length)),
  );
  const rated = ratedGrades(tables);
  const isMeasured = {
    passing: measuredCases(cases, tables),
    recovery: followedCases(cases, tables),
  };
  const sequence = plan.stopEarly ? drawnBlocks({ plan, cases }).flat() : undefined;
  const isMatcher = (arm: number): boolean =>
    !plan.agent && plan.arms[arm]?.model.provider === "builtin";

  return {
    arms: tables.map((table, arm) => ({
      ...armCounts(table, tallies[arm] ?? []),
      ...armRates(cases, rated[arm] ?? [], isMeasured),
      toolTokens: toolTokens[arm] ?? 0,
    })),
    comparisons: tables.slice(1).map((after, index) => {
      const arm = index + 1;
      const baseline = baselineOf(plan.arms, arm);
      return compare({
        arm,
        baseline,
        cases,
        before: tables[baseline] ?? [],
        after,
        addedTokens: (toolTokens[arm] ?? 0) - (toolTokens[baseline] ?? 0),
        among: tables.length - 1,
        isFinished: trials.length === plan.arms.length * cases.length * plan.repeats,
        sequence,
        firstStep: plan.firstStep,
        usesMatcher: isMatcher(arm) || isMatcher(baseline),
        comparesModels: hasTwoModels(plan.arms, { arm, baseline }),
      });
    }),
    cases: cases.map((test, index) => ({
      id: test.id,
      prompt: test.prompt,
      group: test.group,
      labelledBy: test.labelledBy,
      expected: expectedCallsIn(test).map(({ tool }) => tool),
      arms: tallies.map((each) => each[index] ?? tallyOf([])),
    })),
  };
}

export function filterTrials(trials: Trial[], filter: TrialFilter): Trial[] {
  const agrees = <Value>(wanted: Value | undefined, value: Value): boolean =>
    wanted === undefined || wanted === value;
  return trials.filter(
    ({ arm, caseId, grade }) =>
      agrees(filter.arm, arm) &&
      agrees(filter.caseId, caseId) &&
      agrees(filter.failure, grade.outage ? "outage" : grade.failure) &&
      ((filter.expected ?? filter.called) === undefined ||
        grade.confusions.some(
          ({ expected, called }) =>
            agrees(filter.expected, expected) && agrees(filter.called, called),
        )),
  );
}
