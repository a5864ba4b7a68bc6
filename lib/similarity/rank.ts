import type { ToolSpec } from "@/lib/domain/tool";
import { synonymsOf } from "./synonyms";
import { toolText } from "./tool-text";
import { keywordsOf, stemOf } from "./words";

export type Ranked = { tool: ToolSpec; score: number };
/** Every tool, best first; equal scores keep the list's order. */
export type Ranker = (query: string) => Ranked[];

export const P = {
  name: 2,
  purpose: 1,
  parameters: 0.3,
  choices: 0.6,
  k: 1.5,
  b: 0.5,
  gram: 0.2,
  syn: 0.3,
  ruled: 0.5,
  n: 4,
  len: 0,
};

export function createRanker(tools: ToolSpec[]): Ranker {
  const index = indexOf(tools.map(termCounts));
  return (query) => {
    const scores = new Float64Array(tools.length);
    for (const [term, weight] of queryTerms(query)) {
      for (const { at, score } of index.get(term) ?? []) {
        scores[at] = (scores[at] ?? 0) + weight * score;
      }
    }
    return tools
      .map((tool, at) => ({ tool, score: scores[at] ?? 0 }))
      .sort((a, b) => b.score - a.score);
  };
}

type Counts = Map<string, number>;
type Posting = { at: number; score: number };

function indexOf(documents: Counts[]): Map<string, Posting[]> {
  const lengths = documents.map((counts) =>
    [...counts.values()].reduce((sum, count) => sum + Math.max(count, 0), 0),
  );
  const usualLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
  const index = new Map<string, Posting[]>();
  documents.forEach((counts, at) => {
    const damping = P.k * (1 - P.b + (P.b * (lengths[at] ?? 0)) / usualLength);
    for (const [term, count] of counts) {
      const postings = index.get(term) ?? [];
      index.set(term, postings);
      postings.push({ at, score: (count * (P.k + 1)) / (Math.abs(count) + damping) });
    }
  });
  for (const postings of index.values()) {
    const rarity = Math.log(
      1 + (documents.length - postings.length + 0.5) / (postings.length + 0.5),
    );
    for (const posting of postings) posting.score *= rarity;
  }
  return index;
}

function termCounts(tool: ToolSpec): Counts {
  const text = toolText(tool);
  const counts: Counts = new Map();
  for (const field of ["name", "purpose", "parameters", "choices"] as const) {
    for (const word of keywordsOf(text[field])) {
      for (const term of [stemOf(word), ...gramsOf(word)])
        counts.set(term, (counts.get(term) ?? 0) + P[field]);
    }
  }
  for (const stem of keywordsOf(text.ruledOut).map(stemOf)) {
    if (!counts.has(stem)) counts.set(stem, -P.ruled);
  }
  return counts;
}

function queryTerms(query: string): Counts {
  const terms: Counts = new Map();
  for (const word of new Set(keywordsOf(query))) {
    const stem = stemOf(word);
    terms.set(stem, 1);
    for (const synonym of synonymsOf(stem)) if (!terms.has(synonym)) terms.set(synonym, P.syn);
    const grams = gramsOf(word);
    for (const gram of grams) terms.set(gram, P.gram * (5 / grams.length) ** P.len);
  }
  return terms;
}

function gramsOf(word: string): string[] {
  const padded = `<${word}>`;
  return Array.from(
    { length: padded.length - P.n + 1 },
    (_, at) => `#${padded.slice(at, at + P.n)}`,
  );
}
