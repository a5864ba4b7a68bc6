import type {
  ArmResults,
  Comparison,
  ExperimentView,
  FailureClass,
  Trial,
} from "@/lib/domain/experiment-results";
import { hasError } from "@/lib/domain/problems";
import type { Problem } from "@/lib/domain/source";
import { formatPercent } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";

export type Gates = { minPass?: number; maxRegressions: number };

export type Unpassed = {
  id: string;
  prompt: string;
  failure: FailureClass | "outage" | "not-run";
  reason: string;
  regressed: boolean;
  runId?: string;
};

/** What `--json` prints. All but `comparison` is about the tools under test, not the baseline. */
export type EvalOutcome = {
  status: ExperimentView["status"];
  cases: number;
  /** Cases with no failure of any class in any repeat. */
  passed: number;
  comparison: Pick<
    Comparison,
    "verdict" | "words" | "gain" | "pValue" | "casesNeeded" | "addedTokens"
  > & {
    fixed: number;
    regressed: number;
  };
  /** Why the exit status is 1. */
  errors: string[];
  results?: ArmResults;
  unpassed: Unpassed[];
  experimentId: string;
};

const NO_BASELINE: EvalOutcome["comparison"] = {
  verdict: "inconclusive",
  fixed: 0,
  regressed: 0,
  words: "There is no baseline. Name one with --against.",
  gain: 0,
  pValue: 1,
  addedTokens: 0,
};

function unpassedCases({ plan, results }: ExperimentView, trials: Trial[]): Unpassed[] {
  const arm = plan.arms.length - 1;
  const regressed = new Set(results.comparisons[0]?.regressed);
  const bad = trials.filter(
    (trial) => trial.arm === arm && (trial.grade.failure || trial.grade.outage),
  );
  // Of a case's trials, a failure says more than an outage.
  const worst = new Map(
    bad
      .sort((a, b) => Number(!a.grade.outage) - Number(!b.grade.outage))
      .map((trial) => [trial.caseId, trial]),
  );
  return results.cases
    .filter(({ arms }) => arms[arm]?.passed !== plan.repeats)
    .map(({ id, prompt }) => {
      const { grade, runId } = worst.get(id) ?? {};
      const failure = grade ? (grade.failure ?? "outage") : "not-run";
      return {
        id,
        prompt,
        failure,
        reason: grade?.reason ?? "It was not run.",
        regressed: regressed.has(id),
        runId,
      };
    });
}

export function evalOutcome(
  view: ExperimentView,
  trials: Trial[],
  problems: Problem[],
  gates: Gates,
): EvalOutcome {
  const { status, reason, progress, results } = view;
  const { minPass = 0, maxRegressions } = gates;
  const unpassed = unpassedCases(view, trials);
  const cases = results.cases.length;
  const passed = cases - unpassed.length;
  const [comparison = NO_BASELINE] = results.comparisons.map((each) => {
    const { verdict, words, gain, pValue, casesNeeded, addedTokens } = each;
    const counts = { fixed: each.fixed.length, regressed: each.regressed.length };
    return { verdict, ...counts, words, gain, pValue, casesNeeded, addedTokens };
  });
  const outage = trials.find(({ grade }) => grade.outage)?.grade;

  const errors = [
    status !== "completed" &&
      `It stopped after ${progress.done} of ${plural(progress.trials, "trial")}. ${reason ?? ""}`.trim(),
    status === "completed" &&
      outage &&
      `The provider failed in ${plural(progress.outages, "trial")}. ${outage.reason}`,
    hasError(problems) && "A tool did not load.",
    passed / cases < minPass &&
      `${formatPercent(passed / cases)} of the cases passed, and --min-pass asks for ${formatPercent(minPass)}.`,
    comparison.verdict === "worse" && "The tools do worse than the baseline.",
    comparison.regressed > maxRegressions &&
      `${plural(comparison.regressed, "case")} regressed, and --max-regressions allows ${maxRegressions}.`,
  ].filter((error) => typeof error === "string");
  return {
    status,
    cases,
    passed,
    comparison,
    errors,
    results: results.arms.at(-1),
    unpassed,
    experimentId: view.id,
  };
}
