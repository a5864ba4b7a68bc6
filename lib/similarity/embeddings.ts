import type { ToolSpec } from "@/lib/domain/tool";
import { bestFirst, createScorer, type Ranked } from "./rank";
import { toolText } from "./tool-text";
import { wordsOf } from "./words";

/** A vector of length 1 for each text. */
export type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** What meaning counts for, beside the rest for words. */
const MEANING = 0.75;
/** Past this, a text only costs time: small models read no further. */
const LONGEST_TEXT = 1_000;

/** Without the parameters, which blur what a tool is for. */
export function embeddingText(tool: ToolSpec): string {
  const { name, purpose } = toolText(tool);
  return opening(`${wordsOf(name).join(" ")}: ${purpose}`);
}

/** Providers refuse half of a surrogate pair. */
export function opening(text: string): string {
  return text.slice(0, LONGEST_TEXT).replace(/[\uD800-\uDBFF]$/, "");
}

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/** Ranks by words, joined by meaning where there is an embedding model. */
export function createSearch(
  tools: ToolSpec[],
  embed?: Embed,
): (query: string) => Promise<Ranked[]> {
  const byWords = createScorer(tools);
  let indexing: Promise<Float32Array[]> | undefined;
  return async (query) => {
    const words = byWords(query);
    if (!embed || !query.trim()) return bestFirst(tools, words);
    indexing ??= embed(tools.map(embeddingText));
    const vectors = await indexing;
    const [asked = []] = await embed([opening(query)]);
    const best = Math.max(...words, 1);
    const joined = (score: number, at: number): number =>
      MEANING * cosine(asked, vectors[at] ?? []) + ((1 - MEANING) * score) / best;
    return bestFirst(tools, words.map(joined));
  };
}
