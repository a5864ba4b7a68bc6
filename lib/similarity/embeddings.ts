import type { ToolSpec } from "@/lib/domain/tool";
import { bestFirst, createScorer, type Questions, type RankedTool } from "./rank";
import { toolText } from "./tool-text";
import { wordsOf } from "./words";

/** A vector of length 1 for each text. */
export type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** The weight of embedding similarity in the score. BM25 has the rest. */
const EMBEDDING_WEIGHT = 0.75;
/** Small models ignore the rest of a longer text. */
const MAX_TEXT_LENGTH = 1_000;

/** Without the parameters, which blur what a tool is for. */
export function embeddingText(tool: ToolSpec): string {
  const { name, purpose } = toolText(tool);
  return truncateForEmbedding(`${wordsOf(name).join(" ")}: ${purpose}`);
}

/** Never ends inside a surrogate pair, which providers reject. */
export function truncateForEmbedding(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH).replace(/[\uD800-\uDBFF]$/, "");
}

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/** Ranks by BM25, combined with embedding similarity if there is an embedding model. */
export function createSearch(
  tools: ToolSpec[],
  embed?: Embed,
  questions?: Questions,
): (query: string) => Promise<RankedTool[]> {
  const byWords = createScorer(tools, questions);
  let indexing: Promise<Float32Array[]> | undefined;
  return async (query) => {
    const words = byWords(query);
    if (!embed || !query.trim()) return bestFirst(tools, words);
    indexing ??= embed(tools.map(embeddingText));
    const vectors = await indexing;
    const [queryVector = []] = await embed([truncateForEmbedding(query)]);
    const best = Math.max(...words, 1);
    const combined = (score: number, at: number): number =>
      EMBEDDING_WEIGHT * cosine(queryVector, vectors[at] ?? []) +
      ((1 - EMBEDDING_WEIGHT) * score) / best;
    return bestFirst(tools, words.map(combined));
  };
}
