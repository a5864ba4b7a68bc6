import { isDeepStrictEqual } from "node:util";
import { mean, quantile } from "simple-statistics";
import type { Case } from "@/lib/domain/case";
import type { Arm, Design } from "@/lib/domain/experiment";
import type {
  ArmResults,
  Grade,
  Results,
  Spent,
  Tally,
  Trial,
  TrialFilter,
} from "@/lib/domain/experiment-results";
import { clustered, compare } from "./compare";
import { passK, rateOf } from "./statistics";

function counted(grades: (Grade | undefined)[] = []): Grade[] {
  return grades.filter((grade): grade is Grade => grade !== undefined && !grade.outage);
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

function tallyOf(grades: Grade[], expected = 0): Tally {
  return {
    trials: grades.length,
    firstTry: grades.filter(({ firstTry }) => firstTry).length,
    recovered: grades.filter(({ recovered }) => recovered).length,
    passed: grades.filter(({ failure }) => !failure).length,
    failure: grades.find(({ failure }) => failure)?.failure,
    spent: expected > 1 ? spentBy(grades.filter(({ recovered }) => recovered)) : undefined,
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
    for (const cell of confusions) {
      const key = `${cell.expected}\0${cell.called}`;
      cells.set(key, { ...cell, count: (cells.get(key)?.count ?? 0) + 1 });
    }
  }
  return { failures, confusions: [...cells.values()] };
}

function armResults(
  cases: Case[],
  table: (Grade | undefined)[][],
  tallies: Tally[],
): Omit<ArmResults, "toolTokens"> {
  const all = table.flat();
  const grades = counted(all);
  const rate = (measure: "firstTry" | "recovered") =>
    rateOf(
      clustered(cases, (index) =>
        tallies[index]?.trials ? [tallies[index][measure] / tallies[index].trials] : [],
      ),
    );
  const most = tallies.reduce((most, { trials }) => Math.max(most, trials), 0);
  const durations = grades.map(({ durationMs }) => durationMs);
  const [median = 0, p95 = 0] = durations.length > 0 ? quantile(durations, [0.5, 0.95]) : [];
  return {
    trials: grades.length,
    outages: all.filter((grade) => grade?.outage).length,
    firstTry: rate("firstTry"),
    recovered: rate("recovered"),
    passK: Array.from({ length: most }, (_, index) =>
      mean(
        tallies
          .filter(({ trials }) => trials > index)
          .map(({ recovered, trials }) => passK(recovered, trials, index + 1)),
      ),
    ),
    ...countsOf(grades),
    steps: meanOf(grades.map(({ steps }) => steps)) ?? 0,
    inputTokens: meanOf(grades.map(({ inputTokens }) => inputTokens)),
    outputTokens: meanOf(grades.map(({ outputTokens }) => outputTokens)),
    costUsd: meanOf(grades.map(({ costUsd }) => costUsd)),
    tokensSaved: meanOf(grades.map(({ tokensSaved }) => tokensSaved)),
    latencyMs: { median, p95 },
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
  { plan, cases }: Pick<Design, "plan" | "cases">,
  trials: Trial[],
  toolTokens: number[],
): Results {
  const positions = new Map(cases.map(({ id }, index) => [id, index]));
  const tables = plan.arms.map(() => cases.map((): (Grade | undefined)[] => []));
  for (const { arm, caseId, repeat, grade } of trials) {
    const row = tables[arm]?.[positions.get(caseId) ?? -1];
    if (row) row[repeat] = grade;
  }
  const tallies = tables.map((table) =>
    table.map((row, index) => tallyOf(counted(row), cases[index]?.expect.length)),
  );
  const isMatcher = (arm: number): boolean => plan.arms[arm]?.model.provider === "builtin";

  return {
    arms: tables.map((table, arm) => ({
      ...armResults(cases, table, tallies[arm] ?? []),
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
        usesMatcher: isMatcher(arm) || isMatcher(baseline),
      });
    }),
    cases: cases.map(({ id, prompt, group, labelledBy, expect }, index) => ({
      id,
      prompt,
      group,
      labelledBy,
      expected: expect.map(({ tool }) => tool),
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
