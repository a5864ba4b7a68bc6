import type { ToolSpec } from "@/lib/domain/tool";
import { createRanker, type RankedTool } from "@/lib/similarity/rank";
import { isAction, isChange, synonymsOf } from "@/lib/similarity/synonyms";
import { keywordsOf, stemOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";
import { vocabularyOf } from "./fit";

/** Lowers the score of a tool whose name says that it changes something, if the question did not ask for that. */
const UNREQUESTED_WRITE_FACTOR = 0.75;
const RERANKED_TOOLS = 20;

const rankerOf = memoized(createRanker);

/** Reorders the top of the ranking. A shortlist only needs the right subject, but a call also needs the right verb. */
export function rankForCall(tools: ToolSpec[], text: string): RankedTool[] {
  const said = new Set(
    keywordsOf(text)
      .map(stemOf)
      .flatMap((stem) => [stem, ...synonymsOf(stem)]),
  );
  const ranking = rankerOf(tools)(text);
  const reranked = ranking.splice(0, RERANKED_TOOLS).map(({ tool, score }) => {
    const verb = [...vocabularyOf(tool).name].find(isAction);
    const isUnrequestedWrite = verb !== undefined && isChange(verb) && !said.has(verb);

    return { tool, score: isUnrequestedWrite ? score * UNREQUESTED_WRITE_FACTOR : score };
  });
  return [...reranked.sort((a, b) => b.score - a.score), ...ranking];
}
