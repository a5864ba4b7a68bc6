import type {
  ArmResults,
  CaseOutcome,
  Comparison,
  ExperimentView,
  Trial,
} from "@/lib/domain/experiment-results";
import type { FailureClass } from "@/lib/domain/grade-labels";
import { trialOutcome } from "@/lib/domain/passing";
import { hasError } from "@/lib/domain/problems";
import type { Problem } from "@/lib/domain/source";
import { type Cleared, NOTHING_CLEARED, type Thresholds } from "@/lib/experiments/gate/ask-again";
import {
  cachedAnswers,
  outageSubject,
  standInText,
  unmeasuredCause,
  withheldText,
} from "@/lib/experiments/results/verdict-words";
import { formatPercent } from "@/lib/trace/format";
import { groupBy } from "@/lib/utils/collections";
import { plural } from "@/lib/utils/phrases";

/** `isFromFile`: messages name the fields of whetstone.yaml, and not the flags. */
export type Gates = Thresholds & { isFromFile?: boolean };

export type Unpassed = {
  id: string;
  prompt: string;
  failure: FailureClass | Exclude<CaseOutcome, "passed" | "failed">;
  reason: string;
  regressed: boolean;
  runId?: string;
};

/** What `--json` prints. All but `comparison` is about the tools under test, not the baseline. */
export type EvalOutcome = {
  status: ExperimentView["status"];
  cases: number;
  /** How many of them did not run, because it stopped. */
  notRun: number;
  /** Cases that passed in every repeat. */
  passed: number;
  /** Cases with the right calls, where a mock stood in for a handler. They have not passed. */
  unmeasured: number;
  /** How many calls a mock answered. */
  mocked: number;
  /** In both arms: the requests that were sent to the model, and those that the cache answered. */
  modelCalls: number;
  cached: number;
  comparison: Pick<
    Comparison,
    "verdict" | "words" | "gain" | "pValue" | "casesNeeded" | "addedTokens"
  > & {
    fixed: number;
    /** Those that were cleared when they were asked again are counted under `byChance` instead. */
    regressed: number;
    byChance: number;
  } & Partial<Pick<Comparison, "cases" | "before" | "after">>;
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
  byChance: 0,
  words: "There is no baseline. Name one with --against.",
  gain: 0,
  pValue: 1,
  addedTokens: 0,
};

function unpassedCases(
  { plan, results }: ExperimentView,
  trials: Trial[],
  regressed: Set<string>,
): Unpassed[] {
  const arm = plan.arms.length - 1;
  const byCase = groupBy(
    trials.filter((trial) => trial.arm === arm),
    ({ caseId }) => caseId,
  );
  return results.cases.flatMap(({ id, prompt, arms }) => {
    const outcome = arms[arm]?.outcome ?? "not-run";
    if (outcome === "passed") return [];
    const { grade, runId } =
      byCase.get(id)?.find((trial) => trialOutcome(trial.grade) === outcome) ?? {};
    const reasons = [
      grade ? grade.reason : "It was not run.",
      grade?.standIns && standInText(grade.standIns),
      grade?.unchecked,
      grade?.cutShort && withheldText(grade.withheld ?? []),
    ];
    return {
      id,
      prompt,
      failure: outcome === "failed" ? (grade?.failure ?? "no-recovery") : outcome,
      reason: reasons.filter(Boolean).join(" "),
      regressed: regressed.has(id),
      runId,
    };
  });
}

const HOW_TO_MEASURE =
  "Let the handlers run, give those tools mocks of your own, or grade the calls alone with --first-step.";
const HOW_TO_CHECK =
  "Those need their tools to run: leave out --first-step (firstStep in the file).";
const HOW_TO_MEASURE_AGENT = "Let your agent run those tools, with --read-only or --allow-writes.";

/** What a count of cases is out of. */
export function casesRunText({ cases, notRun }: EvalOutcome): string {
  return plural(cases - notRun, "case") + (notRun > 0 ? " that ran" : "");
}

export function evalOutcome(
  view: ExperimentView,
  trials: Trial[],
  problems: Problem[],
  gates: Gates,
  cleared: Cleared = NOTHING_CLEARED,
): EvalOutcome {
  const { status, reason, progress, results } = view;
  const { minPass = 0, maxRegressions } = gates;
  const [minName, maxName] = gates.isFromFile
    ? ["minPass", "maxRegressions"]
    : ["--min-pass", "--max-regressions"];
  const regressed = new Set(results.comparisons[0]?.regressed);
  for (const id of cleared.regressions) regressed.delete(id);
  const unpassed = unpassedCases(view, trials, regressed);
  const cases = results.cases.length;
  const tested = results.arms.at(-1);
  const { passed = 0, unmeasured = 0 } = tested?.cases ?? {};
  const noLongerMeasured = results.comparisons[0]?.noLongerMeasured.length ?? 0;
  const [comparison = NO_BASELINE] = results.comparisons.map((each) => {
    const { gain, pValue, casesNeeded, addedTokens } = each;
    const byChance = cleared.regressions.length;
    const verdict = cleared.worse ? "inconclusive" : each.verdict;
    const words = cleared.worse || byChance > 0 ? `Before asking again: ${each.words}` : each.words;
    const counts = { fixed: each.fixed.length, regressed: regressed.size, byChance };
    const paired = { cases: each.cases, before: each.before, after: each.after };
    return { verdict, ...counts, words, gain, pValue, casesNeeded, addedTokens, ...paired };
  });
  const outage = trials.find(({ grade }) => grade.outage)?.grade;
  const isUnchecked = tested?.unchecked !== undefined;
  const howToMeasure = view.plan.agent
    ? HOW_TO_MEASURE_AGENT
    : isUnchecked
      ? HOW_TO_CHECK
      : HOW_TO_MEASURE;

  const errors = [
    status !== "completed" &&
      `It stopped after ${progress.done} of ${plural(progress.trials, "trial")}. ${reason ?? ""}`.trim(),
    status === "completed" &&
      outage &&
      `${outageSubject(view.plan)} failed in ${plural(progress.outages, "trial")}. ${outage.reason}`,
    hasError(problems) && "A tool did not load.",
    (passed + cleared.failures.length) / cases < minPass &&
      `${formatPercent(passed / cases)} of the cases passed, and ${minName} asks for ${formatPercent(minPass)}.` +
        (unmeasured > 0
          ? ` ${plural(unmeasured, "case")} could not pass, since ${view.plan.agent || isUnchecked ? unmeasuredCause(results.arms) : "a mock stood in for a handler"}. ${howToMeasure}`
          : ""),
    comparison.verdict === "worse" && "The tools do worse than the baseline.",
    comparison.regressed > maxRegressions &&
      `${plural(comparison.regressed, "case")} regressed, and ${maxName} allows ${maxRegressions}.`,
    noLongerMeasured > 0 &&
      comparison.regressed + noLongerMeasured > maxRegressions &&
      `${plural(noLongerMeasured, "case")} ${view.plan.agent ? `passed in the baseline and may have regressed, since ${unmeasuredCause(results.arms)}` : "passed with the baseline's handlers and may have regressed, since a mock now stands in"}. ${howToMeasure}`,
  ].filter((error) => typeof error === "string");
  return {
    status,
    cases,
    notRun: tested?.cases["not-run"] ?? 0,
    passed,
    unmeasured,
    mocked: tested?.mocked ?? 0,
    modelCalls: progress.modelCalls,
    cached: cachedAnswers(results),
    comparison,
    errors,
    results: tested,
    unpassed,
    experimentId: view.id,
  };
}
