import type { ToolSpec } from "@/lib/domain/tool";
import { getOrInsert, groupBy } from "@/lib/utils/collections";
import { cosine } from "./embeddings";
import { toolText } from "./tool-text";
import { keywordsOf, stemOf } from "./words";

export type ConfusablePair = {
  /** Tool ids, in the list's order. */
  a: string;
  b: string;
  /** From 0 (no word in common) to 1 (the same words). */
  overlap: number;
  /** How likely a mix-up is, from 0 to 1. It orders pairs, and is not a probability. */
  score: number;
  /** Words from names and descriptions come first, then those that add most to the score. */
  sharedWords: string[];
};

export type ScoredPair = { a: string; b: string; score: number };

/** Below this, two tools have little more in common than their subject. */
export const CONFUSABLE_FROM = 0.5;
/** The weight of embedding similarity in the score, if there are embeddings. */
const EMBEDDING_WEIGHT = 0.3;
/** Keeps a tool's nearest neighbour from scoring high when even that shares little. */
const DAMPING = 0.15;
const MAX_SHARED_WORDS = 6;
/** Without this limit, a thousand copies of one tool would make half a million pairs. */
const MAX_PAIRS_PER_TOOL = 10;

/** By stem, with the word as the tool first spells it. */
type Vector = Map<string, { word: string; weight: number; isInSchemaOnly: boolean }>;
type Entry = { id: string; vector: Vector; embedding?: number[] };
/** `from` is the least overlap of a pair. `embeddings` holds each tool's embedding, in the list's order. */
type Options = { from?: number; embeddings?: number[][] };

/**
 * A model that misses a tool takes its nearest neighbour, however near that is. So the score is the pair's
 * overlap, as a share of the most that each of the two has with any tool. Squaring only spreads the scale.
 */
function scoreOf(overlap: number, mostOfA: number, mostOfB: number): number {
  const shareOf = (most: number): number => (overlap * (1 + DAMPING)) / (most + DAMPING);
  return Math.min(((shareOf(mostOfA) + shareOf(mostOfB)) / 2) ** 2, 1);
}

/** Calls `visit` with each tool's overlaps with those before it, and gives each tool's greatest. */
function visitOverlaps(
  vectors: Entry[],
  visit: (at: number, overlaps: Float64Array) => void,
): Float64Array {
  const most = new Float64Array(vectors.length);
  for (const [later, overlaps] of scoresWithEarlier(vectors)) {
    const at = overlaps.length;
    for (let other = 0; other < at; other++) {
      const overlap = combinedScore(
        overlaps[other] ?? 0,
        vectors[other]?.embedding,
        later.embedding,
      );
      overlaps[other] = overlap;
      if (overlap > (most[other] ?? 0)) most[other] = overlap;
      if (overlap > (most[at] ?? 0)) most[at] = overlap;
    }
    visit(at, overlaps);
  }
  return most;
}

/** Pairs that a model may mix up, the likeliest first. Their overlap is the TF-IDF cosine of their definitions. */
export function confusablePairs(
  tools: ToolSpec[],
  { from = CONFUSABLE_FROM, embeddings }: Options = {},
): ConfusablePair[] {
  const vectors = vectorsOf(tools, embeddings);
  const kept: { at: number; other: number; overlap: number }[] = [];
  const most = visitOverlaps(vectors, (at, overlaps) => {
    const partners: typeof kept = [];
    overlaps.forEach((overlap, other) => {
      if (overlap >= from) partners.push({ at, other, overlap });
    });
    kept.push(...partners.sort((x, y) => y.overlap - x.overlap).slice(0, MAX_PAIRS_PER_TOOL));
  });
  return kept
    .flatMap(({ at, other, overlap }) => {
      const [a, b] = [vectors[other], vectors[at]];
      const score = scoreOf(overlap, most[other] ?? 0, most[at] ?? 0);
      return a && b ? { ...compare(a, b), score } : [];
    })
    .sort((x, y) => y.score - x.score);
}

/** The same score for every pair, however low, by the tools' names. */
export function scoreEveryPair(tools: ToolSpec[]): ScoredPair[] {
  const rows: Float64Array[] = [];
  const most = visitOverlaps(vectorsOf(tools), (_, overlaps) => rows.push(overlaps));
  return rows
    .flatMap((overlaps, at) =>
      Array.from(overlaps, (overlap, other) => ({
        a: tools[other]?.name ?? "",
        b: tools[at]?.name ?? "",
        score: scoreOf(overlap, most[other] ?? 0, most[at] ?? 0),
      })),
    )
    .sort((x, y) => y.score - x.score);
}

/** Each tool, with its score by words against each tool before it. */
function* scoresWithEarlier(vectors: Entry[]): Generator<[Entry, Float64Array]> {
  const earlier = new Map<string, { at: number; weight: number }[]>();
  for (const [at, later] of vectors.entries()) {
    const scores = new Float64Array(at);
    for (const [stem, { weight }] of later.vector) {
      const postings = getOrInsert(earlier, stem, () => []);
      for (const other of postings)
        scores[other.at] = (scores[other.at] ?? 0) + weight * other.weight;
      postings.push({ at, weight });
    }
    yield [later, scores];
  }
}

/** Compares any two of these tools, by id, as `confusablePairs` does. */
export function createComparer(
  tools: ToolSpec[],
  embeddings?: number[][],
): (a: string, b: string) => ConfusablePair {
  const vectors = vectorsOf(tools, embeddings);
  const most = visitOverlaps(vectors, () => {});
  const positions = new Map(vectors.map(({ id }, at) => [id, at]));
  const entry = (id: string): Entry =>
    vectors[positions.get(id) ?? -1] ?? { id, vector: new Map() };
  const mostOf = (id: string): number => most[positions.get(id) ?? -1] ?? 0;
  return (a, b) => {
    const pair = compare(entry(a), entry(b));
    return { ...pair, score: scoreOf(pair.overlap, mostOf(a), mostOf(b)) };
  };
}

function compare(a: Entry, b: Entry): Omit<ConfusablePair, "score"> {
  const shared: { word: string; prominence: number }[] = [];
  let score = 0;
  for (const [stem, term] of a.vector) {
    const other = b.vector.get(stem);
    if (!other) continue;
    const part = term.weight * other.weight;
    score += part;
    const bonus = term.isInSchemaOnly || other.isInSchemaOnly ? 0 : 1;
    shared.push({ word: term.word, prominence: part + bonus });
  }
  const top = shared.sort((x, y) => y.prominence - x.prominence).slice(0, MAX_SHARED_WORDS);
  return {
    a: a.id,
    b: b.id,
    overlap: Math.min(combinedScore(score, a.embedding, b.embedding), 1),
    sharedWords: top.map(({ word }) => word),
  };
}

function combinedScore(byWords: number, a?: number[], b?: number[]): number {
  if (!a || !b) return byWords;
  return (1 - EMBEDDING_WEIGHT) * byWords + EMBEDDING_WEIGHT * Math.max(cosine(a, b), 0);
}

function vectorsOf(tools: ToolSpec[], embeddings?: number[][]): Entry[] {
  const counted = tools.map((tool, at) => ({
    id: tool.id,
    vector: countWords(tool),
    embedding: embeddings?.[at],
  }));
  const stems = counted.flatMap(({ vector }) => [...vector.keys()]);
  const uses = groupBy(stems, (stem) => stem);
  for (const { vector } of counted) {
    let squares = 0;
    for (const [stem, term] of vector) {
      const idf = 1 + Math.log((1 + tools.length) / (1 + (uses.get(stem)?.length ?? 0)));
      term.weight = (1 + Math.log(term.weight)) * idf;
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
      getOrInsert(counts, stemOf(word), () => ({ word, weight: 0, isInSchemaOnly })).weight++;
    }
  };
  count(`${name} ${purpose}`, false);
  count(`${parameters} ${choices}`, true);
  return counts;
}
