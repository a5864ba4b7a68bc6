import { sum } from "simple-statistics";
import type { Case, ExpectedCall } from "@/lib/domain/case";
import { turnsOf } from "@/lib/domain/case-tools";
import type { Spending } from "@/lib/domain/experiment";
import type { GateReport, ReportedCase, ReportedCombination } from "@/lib/domain/gate-report";
import { FAILURE_LABELS } from "@/lib/domain/grade-labels";
import { isLiteral } from "@/lib/domain/matchers";
import { trialOutcome } from "@/lib/domain/passing";
import { gradingCaveat } from "@/lib/experiments/results/verdict-words";
import { isFree } from "@/lib/models/providers";
import { describeArguments } from "@/lib/schema/wanted-text";
import { formatCost } from "@/lib/trace/format";
import { groupBy, uniqueBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { numberedByTurn } from "../output/call-lines";
import { casesRunText } from "../output/eval-outcome";
import type { Checked } from "./check";
import { usesMatcher } from "./prepare";

const LABELS: Record<string, string> = FAILURE_LABELS;

export function expectedLines(test: Case): string[] {
  return numberedByTurn(
    turnsOf(test).map(({ expect, answer = [], rubric }) => [
      ...(expect.length > 0 ? expect.map(expectedCallText) : ["no call"]),
      ...answer.map((text) => `an answer that says "${text}"`),
      ...(rubric ? [`an answer that meets this rubric (model-judged): ${rubric}`] : []),
    ]),
  );
}

function expectedCallText({ tool, arguments: wanted = {} }: ExpectedCall): string {
  if (Object.keys(wanted).length === 0) return tool;
  return isLiteral(wanted)
    ? `${tool} ${stringifyJson(wanted)}`
    : `${tool} with ${describeArguments(wanted).join(", ")}`;
}

function findingOf(all: Checked[]): string {
  const failed = all.filter(({ outcome }) => outcome.errors.length > 0);
  // Of several combinations, the one with the most regressions speaks for them.
  const [shown] = (failed.length > 0 ? failed : all).toSorted(
    (a, b) => b.outcome.comparison.regressed - a.outcome.comparison.regressed,
  );
  if (!shown) return "nothing ran";
  const { status, passed, comparison } = shown.outcome;
  const share = `${passed} of ${casesRunText(shown.outcome)} passed`;
  const regressed = `${comparison.regressed} of ${casesRunText(shown.outcome)} regressed`;
  if (failed.length === 0) {
    const scope = all.length > 1 ? `all ${all.length} combinations meet the thresholds` : share;
    if (comparison.regressed > 0) return `${scope}, and ${regressed}, which is allowed`;
    if (shown.baseline)
      return `${scope}, and ${shown.outcome.notRun > 0 ? "none of them" : "no case"} regressed`;
    return shown.flags.minPass ? scope : `${share}, with no baseline or minimum to meet`;
  }
  const where = all.length > 1 ? ` (${failed.length} of ${all.length} combinations failed)` : "";
  if (status !== "completed" || shown.view.progress.outages > 0)
    return `not every case could be run${where}`;
  if (shown.hasBrokenTool) return "a tool did not load";
  const wasAskedAgain = shown.trials.some(
    ({ side, isAskedAgain }) => isAskedAgain && side === "before",
  );
  const again = wasAskedAgain ? ", also when asked again" : "";
  return (comparison.regressed > 0 ? regressed + again : `only ${share}`) + where;
}

/** The one line that the exit status follows. */
export function verdictOf(all: Checked[]): Pick<GateReport, "hasPassed" | "verdict"> {
  const hasPassed = all.every(({ outcome }) => outcome.errors.length === 0);
  const caveat = all.some(usesMatcher)
    ? " It ran on the built-in keyword matcher, which says nothing of an LLM."
    : "";
  return { hasPassed, verdict: `${hasPassed ? "Passed" : "Failed"}: ${findingOf(all)}.${caveat}` };
}

function reportedCases({ view, outcome, trials, cases, cleared }: Checked): ReportedCase[] {
  const byCase = groupBy(trials, ({ caseId }) => caseId);
  const unpassed = new Map(outcome.unpassed.map((each) => [each.id, each]));
  const fixed = new Set(view.results.comparisons[0]?.fixed);
  const chance = new Set([...cleared.regressions, ...cleared.failures]);
  return view.results.cases.map(({ id, prompt, arms }, index) => {
    const { regressed, failure = "", reason } = unpassed.get(id) ?? {};
    const change = regressed ? "regressed" : chance.has(id) ? "chance" : fixed.has(id) && "fixed";
    const test = cases[index];
    return {
      prompt,
      followUps: test?.followUps?.map((turn) => turn.prompt),
      expected: test ? expectedLines(test) : [],
      status: change || (arms.at(-1)?.outcome ?? "not-run"),
      reason: reason && [LABELS[failure], reason].filter(Boolean).join(". "),
      trials: (byCase.get(id) ?? []).map(({ runId, side, grade }) => {
        return { runId, side, outcome: trialOutcome(grade) };
      }),
    };
  });
}

function reportedCombination(checked: Checked): ReportedCombination {
  const { label, view, outcome, notes } = checked;
  const { arms } = view.results;
  const caveat = gradingCaveat(arms, view.plan.firstStep);
  return {
    label,
    passed: outcome.passed,
    passedBefore: arms.length > 1 ? arms[0]?.cases.passed : undefined,
    errors: outcome.errors,
    notes: caveat ? [...notes, caveat] : notes,
    cases: reportedCases(checked),
  };
}

function costText(all: Checked[], { modelCalls, costUsd }: Spending): string {
  if (all.every(usesMatcher)) return "Nothing: no LLM was asked.";
  const trials = all.flatMap((each) => each.trials);
  const cached = sum(all.map(({ outcome }) => outcome.cached));
  const tokens = trials
    .filter(({ grade }) => !grade.cached)
    .reduce((total, { grade }) => total + (grade.inputTokens ?? 0) + (grade.outputTokens ?? 0), 0);
  const isUnpriced = all.some(
    ({ view }) => !view.progress.costUsd && view.plan.arms.some(({ model }) => !isFree(model)),
  );
  const again = trials.filter(({ isAskedAgain }) => isAskedAgain).length;
  const addedTokens = all[0]?.outcome.comparison.addedTokens ?? 0;
  return [
    `${costUsd > 0 ? `${formatCost(costUsd)} for ` : ""}${plural(modelCalls, "model call")}${tokens > 0 ? ` and ${plural(tokens, "token")}` : ""}.`,
    isUnpriced && modelCalls > 0 && "A model's price is unknown, so its cost is left out.",
    cached > 0 && `The cache answered ${plural(cached, "more request")}.`,
    again > 0 && `${again} of the ${plural(trials.length, "run")} asked a case again.`,
    addedTokens !== 0 &&
      `The tools now take about ${plural(Math.abs(addedTokens), "token")} ${addedTokens > 0 ? "more" : "fewer"} in each request.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function reportOf(all: Checked[], spent: Spending): GateReport {
  const name = all.find(({ baseline }) => baseline)?.baseline?.name;
  const changes = uniqueBy(
    all.flatMap(({ baseline }) => baseline?.changes ?? []),
    (change) => stringifyJson(change),
  );
  return {
    ...verdictOf(all),
    baseline: name === undefined ? undefined : { name, changes },
    combinations: all.map(reportedCombination),
    cost: costText(all, spent),
  };
}
