import fc from "fast-check";
import { expect, test } from "vitest";
import { Plan } from "@/lib/domain/experiment";
import { newProject } from "@/lib/domain/new-project";
import { filterTrials, resultsOf } from "@/lib/experiments/results/results";
import { shareExperiment } from "@/lib/experiments/results/share-experiment";
import { passingText } from "@/lib/experiments/results/verdict-words";
import { differingCases } from "@/lib/experiments/studies/readings";
import { evalOutcome } from "./eval-outcome";
import { evalReport } from "./eval-report";
import { junitOf } from "./junit";

const RIGHT = { expected: "a", called: "a" };
const WRONG = { expected: "a", called: "b" };
const MOCK = { mocked: 1, standIns: ["a"] };
const GRADES = {
  passed: { firstTry: true, recovered: true, confusions: [RIGHT, RIGHT] },
  ownMock: { firstTry: true, recovered: true, mocked: 1, confusions: [RIGHT] },
  standIn: { firstTry: true, recovered: false, ...MOCK, confusions: [RIGHT] },
  brokenHandler: { firstTry: true, recovered: false, failure: "no-recovery", confusions: [RIGHT] },
  wrongAnswer: { firstTry: true, recovered: false, failure: "wrong-answer", confusions: [RIGHT] },
  repaired: {
    firstTry: false,
    recovered: true,
    failure: "malformed-arguments",
    confusions: [RIGHT],
  },
  wrongTool: {
    firstTry: false,
    recovered: false,
    failure: "wrong-tool",
    confusions: [WRONG, WRONG],
  },
  wrongThenMock: {
    firstTry: false,
    recovered: false,
    failure: "wrong-tool",
    ...MOCK,
    confusions: [WRONG],
  },
  outage: { firstTry: false, recovered: false, outage: true, confusions: [] },
};
const KINDS = [...Object.keys(GRADES), "notRun"];
const MEASURED = ["passed", "ownMock", "brokenHandler", "wrongAnswer", "repaired", "wrongTool"];
const passes = (kind) => kind === "passed" || kind === "ownMock";

/** `rows` has, for each case, the kinds of its trials in the baseline and in the tested arm. */
function experimentOf(rows) {
  const { model, guards, variants } = newProject({ name: "Test" });
  const arms = ["Old", "New"].map((label) => ({
    label,
    variant: variants[0],
    model,
    guards,
    faults: [],
  }));
  const plan = Plan.parse({ name: "Test", arms, repeats: rows[0][0].length });
  const cases = rows.map((_, at) => ({ id: `c${at}`, prompt: `q${at}`, expect: [{ tool: "a" }] }));
  const trials = rows.flatMap((row, at) =>
    row.flatMap((kinds, arm) =>
      kinds.flatMap((kind, repeat) => {
        const grade = { ...GRADES[kind], steps: 1, durationMs: 1 };
        return kind === "notRun"
          ? []
          : { arm, caseId: `c${at}`, repeat, runId: `${at} ${arm} ${repeat}`, grade };
      }),
    ),
  );
  const progress = {
    trials: rows.flat(2).length,
    done: trials.length,
    outages: trials.filter(({ grade }) => grade.outage).length,
    modelCalls: 0,
  };
  const results = resultsOf({ plan, cases }, trials, [0, 0]);
  const status = progress.done < progress.trials ? "stopped" : "completed";
  const view = {
    id: "e",
    projectId: "p",
    name: "Test",
    kind: "experiment",
    status,
    plan,
    progress,
    results,
  };
  const outcomeAt = (gates) =>
    evalOutcome(view, trials, [], { maxRegressions: Infinity, ...gates });
  return { view, results, trials, outcomeAt, comparison: results.comparisons[0] };
}

function forAnyTrials(kinds, check) {
  const rows = fc.integer({ min: 1, max: 3 }).chain((repeats) => {
    const arm = fc.array(fc.constantFrom("passed", "passed", "passed", ...kinds), {
      minLength: repeats,
      maxLength: repeats,
    });
    return fc.array(fc.tuple(arm, arm), { minLength: 1, maxLength: 12 });
  });
  fc.assert(
    fc.property(rows, (drawn) => void check(drawn, experimentOf(drawn))),
    { seed: 13, numRuns: 200 },
  );
}

test("the page, a link, the text, the JSON, JUnit and the gate agree on any trials", () => {
  forAnyTrials(KINDS, (rows, { view, results, comparison, outcomeAt }) => {
    const passed = rows.filter(([, now]) => now.every(passes)).length;
    const outcome = outcomeAt({});
    const junit = junitOf([{ view, outcome }]);
    const shared = shareExperiment(view, (text) => text).results;
    expect([
      outcome.passed,
      rows.length - outcome.unpassed.length,
      junit.match(/<testcase [^>]*\/>/g)?.length ?? 0,
      Number(evalReport(view, outcome).match(/(\d+) of \d+ cases?(?: that ran)? passed\./)[1]),
      results.cases.filter(({ arms }) => arms[1].outcome === "passed").length,
      shared.arms[1].cases.passed,
    ]).toEqual(Array(6).fill(passed));
    expect(shared).toEqual(results);

    const { fixed, regressed } = comparison;
    expect(outcome.comparison).toMatchObject({ fixed: fixed.length, regressed: regressed.length });
    expect(junit.match(/<failure [^>]*"Regressed\./g) ?? []).toHaveLength(regressed.length);
    for (const id of fixed)
      expect(results.cases.find((each) => each.id === id).arms[1].failure).toBeUndefined();
    if (comparison.cases > 0) {
      expect(comparison.words).toMatch(
        new RegExp(
          ` ${fixed.length} of ${comparison.cases} cases? fixed and ${regressed.length} regressed`,
        ),
      );
    }
    expect(comparison.after.rate - comparison.before.rate).toBeCloseTo(comparison.gain, 9);

    const complains = (gates, flag) =>
      outcomeAt(gates).errors.some((error) => error.includes(flag));
    expect(complains({ minPass: passed / rows.length }, "--min-pass")).toBe(false);
    expect(complains({ minPass: (passed + 0.5) / rows.length }, "--min-pass")).toBe(true);
    expect(complains({ maxRegressions: 0 }, "--max-regressions")).toBe(regressed.length > 0);
  });
});

test("every count of runs opens exactly that many", () => {
  forAnyTrials(KINDS, (_, { results, trials }) => {
    for (const [arm, { failures, confusions, outages }] of results.arms.entries()) {
      for (const [failure, count] of Object.entries({ ...failures, outage: outages })) {
        expect(filterTrials(trials, { arm, failure })).toHaveLength(count);
      }
      for (const { count, ...cell } of confusions) {
        expect(filterTrials(trials, { arm, ...cell })).toHaveLength(count);
      }
    }
  });
});

test("fixed and regressed account for the whole change in passing cases, on every screen", () => {
  forAnyTrials(MEASURED, (rows, { view, results, comparison }) => {
    const [was, now] = [0, 1].map((arm) => rows.filter((row) => row[arm].every(passes)).length);
    const { fixed, regressed, stillFailing } = comparison;
    expect([fixed.length - regressed.length, regressed.length + stillFailing.length]).toEqual([
      now - was,
      rows.length - now,
    ]);
    expect(passingText(results)).toEqual({
      count: expect.stringMatching(`^${now} of ${rows.length} `),
      rest: ` (was ${was}).`,
    });
    expect(
      differingCases(view)
        .map(({ id }) => id)
        .sort(),
    ).toEqual([...fixed, ...regressed].sort());
  });
});

test("after outages, the rates that stand side by side are of the same pairs", () => {
  forAnyTrials([...MEASURED, "outage", "outage", "notRun"], (_, { results, comparison }) => {
    if (comparison.cases === 0) return;
    const [old, now] = results.arms;
    expect(old.rated).toBe(now.rated);
    expect(old.passed.rate).toBeCloseTo(comparison.before.rate, 9);
    expect(now.passed.rate).toBeCloseTo(comparison.after.rate, 9);
  });
  const { results } = experimentOf([
    [["passed"], ["outage"]],
    [["passed"], ["outage"]],
    [["wrongTool"], ["passed"]],
    [["wrongAnswer"], ["wrongAnswer"]],
  ]);
  expect(passingText(results)).toEqual({
    count: "1 of 2 cases pass",
    rest: " (was 0). 2 more could not be compared.",
  });
});

test("a stand-in mock shows a fixed choice of tool, and never a fixed handler", () => {
  const { comparison, results, outcomeAt } = experimentOf([
    [["wrongTool"], ["standIn"]],
    [["standIn"], ["wrongTool"]],
    [["brokenHandler"], ["standIn"]],
    [["passed"], ["standIn"]],
  ]);
  expect(comparison).toMatchObject({
    cases: 2,
    fixed: ["c0"],
    regressed: ["c1"],
    noLongerMeasured: ["c3"],
  });
  expect(comparison.words).toContain("recovery is not measured");
  expect(results.arms[1]).toMatchObject({ passed: undefined, recovered: undefined, passK: [] });
  expect(outcomeAt({ maxRegressions: 1 }).errors).toEqual([
    expect.stringContaining("may have regressed"),
  ]);
});
