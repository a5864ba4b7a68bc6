import type { ToolSpec } from "@/lib/domain/tool";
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

/** Below this, two tools have little more in common than their subject. */
export const CONFUSABLE_FROM = 0.5;
const MOST_SHARED_WORDS = 6;

/** By stem, with the word as the tool first spells it. */
type Vector = Map<string, { word: string; weight: number; isInSchemaOnly: boolean }>;

/**
 * Pairs that a model may mix up, most alike first: the TF-IDF cosine of all that it reads.
 * With `all`, every pair is scored, however low.
 */
export function confusablePairs(
  tools: ToolSpec[],
  { all = false }: { all?: boolean } = {},
): ConfusablePair[] {
  const vectors = vectorsOf(tools);
  const earlier = new Map<string, { at: number; weight: number }[]>();
  const pairs: ConfusablePair[] = [];
  vectors.forEach(({ id, vector }, at) => {
    const scores = new Float64Array(at);
    for (const [stem, { weight }] of vector) {
      const holders = earlier.get(stem) ?? [];
      for (const other of holders)
        scores[other.at] = (scores[other.at] ?? 0) + weight * other.weight;
      holders.push({ at, weight });
      earlier.set(stem, holders);
    }
    scores.forEach((score, otherAt) => {
      const other = vectors[otherAt];
      if (!other || (!all && score < CONFUSABLE_FROM)) return;
      const sharedWords = score > 0 ? sharedWordsOf(other.vector, vector) : [];
      pairs.push({ a: other.id, b: id, score: Math.min(score, 1), sharedWords });
    });
  });
  return pairs.sort((x, y) => y.score - x.score);
}

function vectorsOf(tools: ToolSpec[]): { id: string; vector: Vector }[] {
  const counted = tools.map((tool) => ({ id: tool.id, vector: countWords(tool) }));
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

function sharedWordsOf(a: Vector, b: Vector): string[] {
  const shared: { word: string; prominence: number }[] = [];
  for (const [stem, term] of a) {
    const other = b.get(stem);
    if (!other) continue;
    const headStart = term.isInSchemaOnly || other.isInSchemaOnly ? 0 : 1;
    shared.push({ word: term.word, prominence: headStart + term.weight * other.weight });
  }
  return shared
    .sort((x, y) => y.prominence - x.prominence)
    .slice(0, MOST_SHARED_WORDS)
    .map(({ word }) => word);
}
