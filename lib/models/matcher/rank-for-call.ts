import type { ToolSpec } from "@/lib/domain/tool";
import { createRanker, type Ranked } from "@/lib/similarity/rank";
import { isAction, isChange, synonymsOf } from "@/lib/similarity/synonyms";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";
import { vocabularyOf } from "./fit";

/** What is left of a score when the name promises a change that the question does not ask for. */
const UNASKED_CHANGE = 0.75;
const CONTENDERS = 20;

const rankerOf = memoized(createRanker);

/** The ranking's best few, reordered: a shortlist needs the right subject, but a call needs the right verb too. */
export function rankForCall(tools: ToolSpec[], text: string): Ranked[] {
  const said = new Set(
    keywordsOf(text)
      .map(stemOf)
      .flatMap((stem) => [stem, ...synonymsOf(stem)]),
  );
  const ranking = rankerOf(tools)(text);
  const contenders = ranking.splice(0, CONTENDERS).map(({ tool, score }) => {
    const verb = [...vocabularyOf(tool).name].find(isAction);
    const isUnaskedChange = verb !== undefined && isChange(verb) && !said.has(verb);

    return { tool, score: isUnaskedChange ? score * UNASKED_CHANGE : score };
  });
  return [...contenders.sort((a, b) => b.score - a.score), ...ranking];
}
