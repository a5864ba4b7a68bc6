import type { Arm, Plan } from "@/lib/domain/experiment";
import type { ArmResults, CaseChange, Comparison, Results } from "@/lib/domain/experiment-results";
import { agree, listed, plural } from "@/lib/utils/phrases";

export const MATCHER_CAVEAT =
  "This is a keyword match by the built-in matcher, untested on an LLM.";

const FIRST_REPLY_CAVEAT = "Only the first reply was graded, and no tool ran.";

/** What failed in an outage, as the subject of a sentence. */
export function outageSubject({ agent }: Pick<Plan, "agent">): string {
  return agent ? "Your agent or its provider" : "The provider";
}

export function hasTwoModels(
  arms: Pick<Arm, "model">[],
  { arm, baseline }: Pick<Comparison, "arm" | "baseline">,
): boolean {
  const [a, b] = [arms[arm]?.model, arms[baseline]?.model];
  return a?.provider !== b?.provider || a?.id !== b?.id || a?.baseUrl !== b?.baseUrl;
}

/** An edit fixes cases or makes them regress. Another model is no edit: it wins or loses them. */
export function changeWords(comparesModels: boolean): Record<CaseChange, string> {
  return comparesModels
    ? { fixed: "won", regressed: "lost", stillFailing: "failing in both" }
    : { fixed: "fixed", regressed: "regressed", stillFailing: "still failing" };
}

type Context = Grading & {
  firstStep: boolean;
  isFinished: boolean;
  mayStopEarly: boolean;
  usesMatcher: boolean;
  comparesModels: boolean;
  allCases: number;
  hasRepeats: boolean;
};

export function standInText(toolIds: string[]): string {
  return `A mock stood in for the ${agree(toolIds, "handler", "handlers")} of ${listed(toolIds)}, so recovery is not measured there.`;
}

export function withheldText(toolIds: string[]): string {
  return `Calls to ${listed(toolIds)} were graded and kept from your agent, so recovery is not measured there.`;
}

/** Why trials with the right calls have not passed. It follows "had the right calls, but". */
export function unmeasuredCause(arms: ArmResults[]): string {
  const isUnchecked = arms.some(({ unchecked }) => unchecked);
  const causes = [
    arms.some(({ withheld }) => withheld)
      ? "the case goes on after a call that was kept from your agent"
      : (!isUnchecked || arms.some(({ standIns }) => standIns.length > 0)) && "a mock answered",
    isUnchecked && "a rubric or a later turn was not checked",
  ];
  return causes.filter(Boolean).join(", or ");
}

type Grading = Pick<ArmResults, "standIns" | "withheld" | "judgedBy" | "unchecked">;

/** What to show with the rates of these arms: what was not measured, and what a model judged. */
export function gradingCaveat(arms: Grading[], firstStep = false): string | undefined {
  const all = (field: keyof Grading): string[] => [
    ...new Set(arms.flatMap((arm) => arm[field] ?? [])),
  ];
  const [standIns, withheld, [judge]] = [all("standIns"), all("withheld").sort(), all("judgedBy")];
  const sentences = [
    firstStep && FIRST_REPLY_CAVEAT,
    standIns.length > 0 && standInText(standIns),
    withheld.length > 0 && withheldText(withheld),
    ...all("unchecked"),
    judge && `Rubrics are model-judged, by ${judge}.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** How many model requests the cache answered, in all the arms. */
export function cachedAnswers({ arms }: Pick<Results, "arms">): number {
  return arms.reduce((total, { cached = 0 }) => total + cached, 0);
}

/** How many cases of the last arm pass. With a baseline, both counts are of the compared cases. */
export function passingText({ arms, comparisons, cases }: Results): {
  count: string;
  rest: string;
} {
  const comparison = comparisons.find((each) => each.arm === arms.length - 1 && each.cases > 0);
  const { passed = 0, unmeasured = 0 } = comparison?.after ?? arms.at(-1)?.cases ?? {};
  const total = comparison?.cases ?? cases.length;
  const whole = (count: number): string => count.toLocaleString("en");
  const was = (key: "passed" | "unmeasured"): string =>
    comparison ? ` (was ${whole(comparison.before[key])})` : "";
  const rest = [
    `${was("passed")}.`,
    (unmeasured > 0 || comparison?.before.unmeasured) &&
      `${whole(unmeasured)} more had the right calls, but ${unmeasuredCause(arms)}${was("unmeasured")}.`,
    total < cases.length && `${whole(cases.length - total)} more could not be compared.`,
  ];
  return {
    count: `${whole(passed)} of ${plural(total, "case")} pass`,
    rest: rest.filter(Boolean).join(" "),
  };
}

function finding(facts: Omit<Comparison, "words">, context: Context): string {
  const { isFinished, mayStopEarly, hasRepeats } = context;
  const { verdict, gain, pValue, cases, casesNeeded, fixed, regressed } = facts;
  if (cases === 0 && isFinished) return "Inconclusive: no case could be compared.";
  const words = changeWords(context.comparesModels);
  const counts = `${fixed.length} of ${plural(cases, "case")} ${words.fixed} and ${regressed.length} ${words.regressed}`;
  if (!isFinished && verdict === "inconclusive") {
    return `No verdict ${mayStopEarly ? "yet" : "until every trial has run"}. So far, ${counts}.`;
  }

  const points =
    plural(Number((Math.abs(gain) * 100).toFixed(1)), "point") +
    (hasRepeats ? " over all repeats" : "");
  const change = gain === 0 ? counts : `${counts}, ${gain > 0 ? "up" : "down"} ${points}`;
  const p = pValue < 0.001 ? "p < 0.001" : `p = ${Number(pValue.toPrecision(2))}`;
  if (verdict !== "inconclusive") {
    return `${verdict === "better" ? "Better" : "Worse"}: ${change}. That is unlikely to be chance (${p}).`;
  }
  if (casesNeeded === undefined) return `Inconclusive: ${change}. The two sides did equally well.`;
  return `Inconclusive: ${change}, which could be chance (${p}). About ${plural(casesNeeded, "case")} are needed to confirm a difference of this size.`;
}

/** The only place that words a verdict, so that every screen and command shows the same caveats. */
export function verdictText(facts: Omit<Comparison, "words">, context: Context): string {
  const { addedTokens } = facts;
  const leftOut = context.allCases - facts.cases;
  const tokens = `It ${addedTokens > 0 ? "adds" : "saves"} about ${plural(Math.abs(addedTokens), "token")} in each request.`;
  return [
    finding(facts, context),
    context.isFinished &&
      facts.cases > 0 &&
      leftOut > 0 &&
      `${plural(leftOut, "more case")} could not be compared.`,
    !context.isFinished &&
      facts.verdict !== "inconclusive" &&
      leftOut > 0 &&
      `The other ${plural(leftOut, "case")} ${leftOut === 1 ? "was" : "were"} not needed for this verdict, and may hold more changes.`,
    gradingCaveat([context], context.firstStep),
    addedTokens !== 0 && tokens,
    context.usesMatcher && MATCHER_CAVEAT,
  ]
    .filter(Boolean)
    .join(" ");
}
