import type { ToolSpec } from "@/lib/domain/tool";
import { cosine } from "./embeddings";
import { toolText } from "./tool-text";
import { keywordsOf, stemOf } from "./words";

export type ConfusablePair = {
  /** Tool ids, in the list's order. */
  a: string;
  b: string;
  /** From 0 (no word in common) to 1 (the same words). */
  score: number;
  /** Those of names and descriptions first, then by what they add to the score. */
  sharedWords: string[];
};

export type ScoredPair = { a: string; b: string; score: number };

/** Below this, two tools have little more in common than their subject. */
export const CONFUSABLE_FROM = 0.5;
/** What embeddings count for, where there are any. */
const MEANING = 0.3;
const MOST_SHARED_WORDS = 6;
/** Of the tools before it in the list. A thousand copies of one tool would make half a million pairs. */
const MOST_PARTNERS = 10;

/** By stem, with the word as the tool first spells it. */
type Vector = Map<string, { word: string; weight: number; isInSchemaOnly: boolean }>;
type Entry = { id: string; vector: Vector; meaning?: number[] };
/** `meanings` holds each tool's embedding, in the list's order. */
type Options = { from?: number; meanings?: number[][] };

/** Pairs that a model may mix up, most alike first: the TF-IDF cosine of all that it reads. */
export function confusablePairs(
  tools: ToolSpec[],
  { from = CONFUSABLE_FROM, meanings }: Options = {},
): ConfusablePair[] {
  const vectors = vectorsOf(tools, meanings);
  const pairs: ConfusablePair[] = [];
  for (const [later, scores] of scoresWithEarlier(vectors)) {
    const partners: { entry: Entry; score: number }[] = [];
    scores.forEach((byWords, other) => {
      const score = joined(byWords, meanings?.[other], later.meaning);
      const entry = score >= from && vectors[other];
      if (entry) partners.push({ entry, score });
    });
    const kept = partners.sort((x, y) => y.score - x.score).slice(0, MOST_PARTNERS);
    for (const { entry } of kept) pairs.push(compare(entry, later));
  }
  return pairs.sort((x, y) => y.score - x.score);
}

/** The same score for every pair, however low, by the tools' names. */
export function scoreEveryPair(tools: ToolSpec[]): ScoredPair[] {
  const pairs: ScoredPair[] = [];
  for (const [, scores] of scoresWithEarlier(vectorsOf(tools))) {
    const b = tools[scores.length]?.name ?? "";
    scores.forEach((score, at) => {
      pairs.push({ a: tools[at]?.name ?? "", b, score: Math.min(score, 1) });
    });
  }
  return pairs.sort((x, y) => y.score - x.score);
}

/** Each tool, with its score by words against each tool before it. */
function* scoresWithEarlier(vectors: Entry[]): Generator<[Entry, Float64Array]> {
  const earlier = new Map<string, { at: number; weight: number }[]>();
  for (const [at, later] of vectors.entries()) {
    const scores = new Float64Array(at);
    for (const [stem, { weight }] of later.vector) {
      const holders = earlier.get(stem) ?? [];
      for (const other of holders)
        scores[other.at] = (scores[other.at] ?? 0) + weight * other.weight;
      holders.push({ at, weight });
      earlier.set(stem, holders);
    }
    yield [later, scores];
  }
}

/** Compares any two of these tools, by id, as `confusablePairs` does. */
export function createComparer(
  tools: ToolSpec[],
  meanings?: number[][],
): (a: string, b: string) => ConfusablePair {
  const vectors = new Map(vectorsOf(tools, meanings).map((entry) => [entry.id, entry]));
  const entry = (id: string): Entry => vectors.get(id) ?? { id, vector: new Map() };
  return (a, b) => compare(entry(a), entry(b));
}

function compare(a: Entry, b: Entry): ConfusablePair {
  const shared: { word: string; prominence: number }[] = [];
  let score = 0;
  for (const [stem, term] of a.vector) {
    const other = b.vector.get(stem);
    if (!other) continue;
    const part = term.weight * other.weight;
    score += part;
    shared.push({
      word: term.word,
      prominence: part + (term.isInSchemaOnly || other.isInSchemaOnly ? 0 : 1),
    });
  }
  const foremost = shared.sort((x, y) => y.prominence - x.prominence).slice(0, MOST_SHARED_WORDS);
  return {
    a: a.id,
    b: b.id,
    score: Math.min(joined(score, a.meaning, b.meaning), 1),
    sharedWords: foremost.map(({ word }) => word),
  };
}

function joined(byWords: number, a?: number[], b?: number[]): number {
  return a && b ? (1 - MEANING) * byWords + MEANING * Math.max(cosine(a, b), 0) : byWords;
}

function vectorsOf(tools: ToolSpec[], meanings?: number[][]): Entry[] {
  const counted = tools.map((tool, at) => ({
    id: tool.id,
    vector: countWords(tool),
    meaning: meanings?.[at],
  }));
  const holders = new Map<string, number>();
  for (const { vector } of counted) {
    for (const stem of vector.keys()) holders.set(stem, (holders.get(stem) ?? 0) + 1);
  }
  for (const { vector } of counted) {
    let squares = 0;
    for (const [stem, term] of vector) {
      const rarity = 1 + Math.log((1 + tools.length) / (1 + (holders.get(stem) ?? 0)));
      term.weight = (1 + Math.log(term.weight)) * rarity;
      squares += term.weight ** 2;
    }
    for (const term of vector.values()) term.weight /= Math.sqrt(squares);
  }
  return counted;
}

function countWords(tool: ToolSpec): Vector {
  const { name, purpose, parameters, choices } = toolText(tool);
  const counts: Vector = new Map();
  const count = (text: string, isInSchemaOnly: boolean): void => {
    for (const word of keywordsOf(text)) {
      const stem = stemOf(word);
      const term = counts.get(stem) ?? { word, weight: 0, isInSchemaOnly };
      term.weight += 1;
      counts.set(stem, term);
    }
  };
  count(`${name} ${purpose}`, false);
  count(`${parameters} ${choices}`, true);
  return counts;
}
