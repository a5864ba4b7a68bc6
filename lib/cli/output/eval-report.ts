import type { ArmResults, ExperimentView, Rate } from "@/lib/domain/experiment-results";
import { FAILURE_LABELS } from "@/lib/domain/grade-labels";
import { gradingCaveat, unmeasuredCause } from "@/lib/experiments/results/verdict-words";
import { formatCost, formatDuration, formatPercent } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";
import { casesRunText, type EvalOutcome, type Unpassed } from "./eval-outcome";
import { joinBlocks, oneLine, paint, plain } from "./terminal";

const MOST_CASES = 10;
const MOST_QUOTED_LINES = 12;
const MOST_CONFUSIONS = 5;
export const VERDICT_COLOURS = { better: "green", worse: "red", inconclusive: "yellow" } as const;
const LABELS: Record<string, string> = {
  ...FAILURE_LABELS,
  outage: "Outage",
};

function interval({ rate, low, high }: Rate): string {
  return `${formatPercent(rate)} (${formatPercent(low)} to ${formatPercent(high)})`;
}

function armLines(arm: ArmResults, { plan, results }: ExperimentView): string[] {
  const { firstStep, repeats } = plan;
  if (arm.trials === 0) return ["  No trial was graded."];
  if (arm.rated === 0) return ["  No trial was graded in both arms."];
  const hasStandIns = results.arms.some(({ standIns }) => standIns.length > 0);
  const isUnchecked = results.arms.some(({ unchecked }) => unchecked);
  const cause = isUnchecked ? unmeasuredCause(results.arms) : "a mock stood in for a handler";
  const which = isUnchecked ? "that were checked whole" : "with no stand-in";
  const measured = (figure: string | undefined): string =>
    figure === undefined
      ? `Not measured: ${plan.agent ? "the model did not get its calls' results" : cause}`
      : figure +
        (hasStandIns || isUnchecked
          ? `, on the ${plural(arm.measuredCases, "case")} ${which}`
          : "");
  const confused = arm.confusions
    .filter(({ expected, called }) => expected !== called)
    .sort((a, b) => b.count - a.count);
  const perTrial = [
    `${arm.steps.toFixed(1)} steps`,
    arm.latencyMs && `${formatDuration(arm.latencyMs.median)} (median)`,
    arm.inputTokens && plural(Math.round(arm.inputTokens + (arm.outputTokens ?? 0)), "token"),
    arm.costUsd && formatCost(arm.costUsd),
  ];
  const rows: [string, string | false][] = [
    ["Passed", !firstStep && measured(arm.passed && interval(arm.passed))],
    ["First try", interval(arm.firstTry)],
    ["After recovery", !firstStep && measured(arm.recovered && interval(arm.recovered))],
    [
      `pass^${arm.passK.length}`,
      repeats > 1 && arm.passK.length > 0 && measured(formatPercent(arm.passK.at(-1) ?? 0)),
    ],
    [
      "Failures",
      Object.entries(arm.failures)
        .map(([kind, count]) => `${LABELS[kind]} ${count}`)
        .join(", "),
    ],
    ...confused
      .slice(0, MOST_CONFUSIONS)
      .map(({ expected, called, count }, index): [string, string] => [
        index === 0 ? "Confused" : "",
        `${expected} → ${called} ${count}`,
      ]),
    ["Outages", arm.outages > 0 && `${arm.outages}, in no rate`],
    [
      "Unpaired",
      arm.rated < arm.trials && `${arm.trials - arm.rated} graded in this arm only, in no rate`,
    ],
    ["Mocks", arm.mocked > 0 && `Answered ${plural(arm.mocked, "call")}`],
    [
      "Cache",
      !!arm.cached && `Answered ${plural(arm.cached, "request")}. --no-cache asks the model again`,
    ],
    ["A trial", perTrial.filter(Boolean).join(", ")],
  ];
  return rows.flatMap(([name, value]) =>
    value ? `  ${paint("dim", name.padEnd(15))} ${oneLine(value)}` : [],
  );
}

function caseLines(unpassed: Unpassed[]): string[] {
  const failed = unpassed.filter(
    ({ failure }) => failure !== "not-run" && failure !== "unmeasured",
  );
  const shown = failed
    .sort((a, b) => Number(b.regressed) - Number(a.regressed))
    .slice(0, MOST_CASES);
  const lines = shown.flatMap(({ prompt, failure, reason, regressed }) => [
    `${paint("red", "✗")} ${oneLine(prompt, 100)}${regressed ? paint("red", "  regressed") : ""}`,
    // Further lines quote an agent's standard error, whose end says the most.
    ...[`${LABELS[failure]}. ${reason}`.split("\n")]
      .flatMap(([first = "", ...quoted]) => [
        first,
        ...quoted.filter(Boolean).slice(-MOST_QUOTED_LINES),
      ])
      .map((line) => `  ${paint("dim", oneLine(line, 220))}`),
  ]);
  if (failed.length > shown.length)
    lines.push(`… and ${failed.length - shown.length} more, which --json lists.`);
  return lines;
}

/** The outcome for people, with what matters most at the end. */
export function evalReport(
  view: ExperimentView,
  outcome: EvalOutcome,
  notes: string[] = [],
): string {
  const { id, projectId, plan, results } = view;
  const { comparison, unmeasured } = outcome;
  const caveat = gradingCaveat(results.arms, plan.firstStep);
  // Single cases can fail a build while the whole rate "could be chance", which would only confuse.
  const showsVerdict =
    results.comparisons.length > 0 &&
    !(
      comparison.verdict === "inconclusive" &&
      comparison.regressed > 0 &&
      outcome.errors.length > 0
    );
  return joinBlocks([
    caseLines(outcome.unpassed),
    ...results.arms.map((arm, index) => [
      paint("bold", oneLine(plan.arms[index]?.label ?? "")),
      ...armLines(arm, view),
    ]),
    [
      paint("bold", `${outcome.passed} of ${casesRunText(outcome)} passed.`),
      ...(unmeasured > 0
        ? [
            paint(
              "yellow",
              `${unmeasured} more had the right calls, but ${unmeasuredCause(results.arms)}.`,
            ),
          ]
        : []),
      // The verdict's text already includes the caveat.
      ...(showsVerdict
        ? [paint(VERDICT_COLOURS[comparison.verdict], plain(comparison.words))]
        : caveat
          ? [paint("yellow", plain(caveat))]
          : []),
      ...notes.map((note) => paint("yellow", plain(note))),
      ...outcome.errors.map((error) => paint("red", plain(error))),
      paint("dim", `Every run is in the web app, at /p/${projectId}/experiments/${id}`),
    ],
  ]);
}
