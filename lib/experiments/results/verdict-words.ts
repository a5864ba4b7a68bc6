import type { Comparison } from "@/lib/domain/experiment-results";
import { plural } from "@/lib/utils/phrases";

export const MATCHER_CAVEAT =
  "This is a keyword match by the built-in matcher, untested on an LLM.";

type Context = { isFinished: boolean; usesMatcher: boolean };

function finding(facts: Omit<Comparison, "words">, isFinished: boolean): string {
  const { verdict, gain, pValue, cases, casesNeeded, fixed, regressed } = facts;
  if (cases === 0 && isFinished) return "Inconclusive: no case was graded in both arms.";
  const counts = `${fixed.length} of ${plural(cases, "case")} fixed and ${regressed.length} regressed`;
  if (!isFinished) return `No verdict until every trial has run. So far, ${counts}.`;

  const points = plural(Number((Math.abs(gain) * 100).toFixed(1)), "point");
  const change = gain === 0 ? counts : `${counts}, ${gain > 0 ? "up" : "down"} ${points}`;
  const p = pValue < 0.001 ? "p < 0.001" : `p = ${Number(pValue.toPrecision(2))}`;
  if (verdict !== "inconclusive") {
    return `${verdict === "better" ? "Better" : "Worse"}: ${change}. That is unlikely to be chance (${p}).`;
  }
  if (casesNeeded === undefined)
    return `Inconclusive: ${change}. There is no difference to settle.`;
  return `Inconclusive: ${change}, which could be chance (${p}). About ${plural(casesNeeded, "case")} would settle a difference of this size.`;
}

/** The one wording of a verdict, so that no screen or command can leave out what stands beside it. */
export function verdictWords(facts: Omit<Comparison, "words">, context: Context): string {
  const { addedTokens } = facts;
  const tokens = `It ${addedTokens > 0 ? "adds" : "saves"} about ${plural(Math.abs(addedTokens), "token")} in each request.`;
  return [
    finding(facts, context.isFinished),
    addedTokens !== 0 && tokens,
    context.usesMatcher && MATCHER_CAVEAT,
  ]
    .filter(Boolean)
    .join(" ");
}
