import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { memoized } from "@/lib/utils/collections";
import { ngramsOf, queryTerms } from "@/templates/shortlist-terms";
import { synonymsOf } from "./synonyms";
import { toolText } from "./tool-text";
import { keywordsOf, stemOf } from "./words";

export type RankedTool = { tool: ToolSpec; score: number };
/** The questions that each tool is known to answer, by its id. */
export type Questions = Record<string, string[]>;
/** Every tool, best first; equal scores keep the list's order. */
type Ranker = (query: string) => RankedTool[];

/** A word's weight, by the field that contains it. */
const FIELDS = [
  ["name", 2],
  ["purpose", 1],
  ["choices", 0.6],
  ["parameters", 0.3],
] as const;
const EXCLUDED_WEIGHT = -1;
const MAX_CACHED_TERMS = 100_000;
const BM25 = { k1: 2, b: 0.6 };

type Terms = Map<string, number>;
type Document = { terms: Terms; length: number };
type Posting = { at: number; score: number };

export function createRanker(tools: ToolSpec[]): Ranker {
  const scoresFor = createScorer(tools);
  return (query) => bestFirst(tools, scoresFor(query));
}

export function bestFirst(tools: ToolSpec[], scores: Float64Array): RankedTool[] {
  return tools
    .map((tool, at) => ({ tool, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}

/** BM25 over stems, and over character n-grams. A shortlist that is an edit gives its `questions`. */
export function createScorer(
  tools: ToolSpec[],
  questions?: Questions,
): (query: string) => Float64Array {
  const postingsOf = questions
    ? learn(tools, questions).postingsOf
    : indexOf(tools.map(documentOf));
  return (query) => {
    const scores = new Float64Array(tools.length);
    for (const [term, weight] of queryTerms(keywordsOf(query), stemOf, synonymsOf)) {
      for (const { at, score } of postingsOf(term)) scores[at] = (scores[at] ?? 0) + weight * score;
    }
    return scores;
  };
}

/** Names, ids and addresses are a call's arguments. They say nothing about which tool it needs. */
const VALUES = /(?<!\S)[^\s\d@]*[\d@]\S*|(?<=[^.!?\s]\s{1,9})\p{Lu}\p{Ll}+/gu;

/**
 * A term counts twice: by the tools' own texts, and by those with their questions. With the second alone,
 * a tool's few questions drown its description. Weights are rounded here, so exported code has the same.
 */
function learn(
  tools: ToolSpec[],
  questions: Questions,
): { documents: Document[]; postingsOf: (term: string) => Posting[] } {
  const documents = tools.map((tool) => {
    const { terms, length } = documentOf(tool);
    const document = { terms: new Map(terms), length };
    for (const id of new Set([tool.id, ...originalIdsOf(tool)])) {
      for (const question of (Object.hasOwn(questions, id) && questions[id]) || [])
        addWords(document, question.replace(VALUES, " "), 1);
    }
    return document;
  });
  const [own, learned] = [indexOf(tools.map(documentOf)), indexOf(documents)];
  function postingsOf(term: string): Posting[] {
    const sums = new Map<number, number>();
    for (const { at, score } of [...own(term), ...learned(term)])
      sums.set(at, (sums.get(at) ?? 0) + score);
    return [...sums].map(([at, sum]) => ({ at, score: Math.round(sum * 100) / 100 }));
  }
  return { documents, postingsOf };
}

/** All that `createScorer` knows: for each term, a weight for each tool that has it, by the tool's position. */
export function termWeights(
  tools: ToolSpec[],
  questions: Questions,
): Record<string, Record<number, number>> {
  const { documents, postingsOf } = learn(tools, questions);
  const vocabulary = new Set(documents.flatMap(({ terms }) => [...terms.keys()]));
  return Object.fromEntries(
    [...vocabulary].map((term) => [
      term,
      Object.fromEntries(postingsOf(term).map(({ at, score }) => [at, score])),
    ]),
  );
}

/** A term's postings are computed on first use, so a new order of the same tools is cheap. */
function indexOf(all: Document[]): (term: string) => Posting[] {
  const { k1, b } = BM25;
  const averageLength = all.reduce((sum, { length }) => sum + length, 0) / all.length || 1;
  const index = new Map<string, Posting[]>();
  return (term) => {
    const known = index.get(term);
    if (known) return known;
    const postings: Posting[] = [];
    all.forEach(({ terms, length }, at) => {
      const count = terms.get(term);
      if (!count) return;
      const damping = k1 * (1 - b + (b * length) / averageLength);
      postings.push({ at, score: (count * (k1 + 1)) / (Math.abs(count) + damping) });
    });
    const idf = Math.log(1 + (all.length - postings.length + 0.5) / (postings.length + 0.5));
    for (const posting of postings) posting.score *= idf;
    if (index.size === MAX_CACHED_TERMS) index.clear();
    index.set(term, postings);
    return postings;
  };
}

function addWords(document: Document, text: string, weight: number): void {
  for (const word of keywordsOf(text)) {
    for (const term of [stemOf(word), ...ngramsOf(word)]) {
      document.terms.set(term, (document.terms.get(term) ?? 0) + weight);
      document.length += weight;
    }
  }
}

const documentOf = memoized((tool: ToolSpec): Document => {
  const text = toolText(tool);
  const document: Document = { terms: new Map(), length: 0 };
  for (const [field, weight] of FIELDS) addWords(document, text[field], weight);
  for (const stem of keywordsOf(text.ruledOut).map(stemOf)) {
    if (!document.terms.has(stem)) document.terms.set(stem, EXCLUDED_WEIGHT);
  }
  return document;
});
