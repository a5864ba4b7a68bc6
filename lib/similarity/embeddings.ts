import type { ToolSpec } from "@/lib/domain/tool";
import { createRanker, type Ranked } from "./rank";
import { toolText } from "./tool-text";
import { wordsOf } from "./words";

/** A vector of length 1 for each text. */
export type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** What meaning counts for, beside the rest for words. */
const MEANING = 0.7;
/** Past this, a text only costs time: small models read no further. */
const LONGEST_TEXT = 1_000;

export function embedTools(tools: ToolSpec[], embed: Embed): Promise<Float32Array[]> {
  return embed(
    tools.map((tool) => {
      const { name, purpose } = toolText(tool);
      return `${wordsOf(name).join(" ")}: ${purpose}`.slice(0, LONGEST_TEXT);
    }),
  );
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
  const byWords = createRanker(tools);
  if (!embed) return async (query) => byWords(query);
  let indexing: Promise<Float32Array[]> | undefined;
  return async (query) => {
    indexing ??= embedTools(tools, embed);
    const vectors = await indexing;
    const [asked = []] = await embed([query.slice(0, LONGEST_TEXT)]);
    const ranking = byWords(query);
    const words = new Map(ranking.map(({ tool, score }) => [tool, score]));
    const best = Math.max(ranking[0]?.score ?? 0, 1);
    return tools
      .map((tool, at) => ({
        tool,
        score:
          MEANING * cosine(asked, vectors[at] ?? []) +
          ((1 - MEANING) * (words.get(tool) ?? 0)) / best,
      }))
      .sort((a, b) => b.score - a.score);
  };
}
