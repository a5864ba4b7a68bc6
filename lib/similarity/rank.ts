import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { memoized } from "@/lib/utils/collections";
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
/** The weights of a query's approximate matches. A word's own stem has the weight 1. */
const SYNONYM_WEIGHT = 0.3;
const NGRAM_WEIGHT = 0.4;
const NGRAM_LENGTH = 4;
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

/** BM25 over stems, and over character n-grams, which catch typos and run-together names. */
export function createScorer(
  tools: ToolSpec[],
  questions: Questions = {},
): (query: string) => Float64Array {
  const postingsOf = indexOf(
    tools.map((tool) => {
      const ids = new Set([tool.id, ...originalIdsOf(tool)]);
      const asked = [...ids].flatMap((id) => (Object.hasOwn(questions, id) && questions[id]) || []);
      if (asked.length === 0) return documentOf(tool);
      const document = structuredClone(documentOf(tool));
      for (const question of asked) addWords(document, question, 1);
      return document;
    }),
  );
  return (query) => {
    const scores = new Float64Array(tools.length);
    for (const [term, weight] of queryTerms(query)) {
      for (const { at, score } of postingsOf(term)) scores[at] = (scores[at] ?? 0) + weight * score;
    }
    return scores;
  };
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

function queryTerms(query: string): Terms {
  const terms: Terms = new Map();
  for (const word of new Set(keywordsOf(query))) {
    const stem = stemOf(word);
    terms.set(stem, 1);
    for (const synonym of synonymsOf(stem))
      if (!terms.has(synonym)) terms.set(synonym, SYNONYM_WEIGHT);
    const ngrams = ngramsOf(word);
    for (const ngram of ngrams) terms.set(ngram, NGRAM_WEIGHT / Math.sqrt(ngrams.length));
  }
  return terms;
}

/** Marked with `#`, so that none equals a stem. */
function ngramsOf(word: string): string[] {
  const padded = `<${word}>`;
  const length = padded.length - NGRAM_LENGTH + 1;
  return Array.from({ length }, (_, at) => `#${padded.slice(at, at + NGRAM_LENGTH)}`);
}
