import { isStopWord } from "@/lib/similarity/words";
import { code } from "@/lib/utils/phrases";
import { crossReferenced } from "../mentions";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";
import { PADDING } from "../vocabulary";

/** The pieces of a name grow with the square of its length. */
const MOST_WORDS = 12;

export const nameContained: Rule = {
  id: "name-contained",
  why: "The shorter name fits every question that the longer one does, and nothing says which to prefer.",
  howToFix:
    "Name what the longer tool adds, and say in the shorter one's description when to use the other.",
  check({ tools }) {
    const byWords = new Map(tools.map((tool) => [tool.singularWords.join(" "), tool]));
    return tools.flatMap((long): Report[] => {
      for (const piece of piecesOf(long.singularWords)) {
        const short = byWords.get(piece.join(" "));
        const reason = short && whyAlike(short, long);
        if (!short || !reason || crossReferenced([short, long])) continue;
        const message = `${code(short.name)} is part of ${code(long.name)}, and ${reason}.`;
        return [{ severity: "warning", tools: [short, long], message }];
      }
      return [];
    });
  },
};

/** The name without one run of its words, longest first. */
function piecesOf(words: string[]): string[][] {
  const pieces: string[][] = [];
  if (words.length > MOST_WORDS) return pieces;
  for (let cut = 1; cut < words.length; cut++) {
    for (let at = 0; at + cut <= words.length; at++) pieces.push(words.toSpliced(at, cut));
  }
  return pieces;
}

function whyAlike(short: Tool, long: Tool): string | undefined {
  const extra = long.singularWords.filter((word) => !short.singularWords.includes(word));
  if (extra.length === 0) return undefined;
  // `get_movies` lists many, and `get_movie_details` opens one.
  if (short.words.some((word) => !long.words.includes(word))) return undefined;
  if (extra.every((word) => isPadding(word, long))) return "the rest tells nothing more";
  const said = [...long.described].filter((word) => !isStopWord(word));
  return said.length > 0 && said.every((word) => short.described.has(word))
    ? "the descriptions do not tell them apart"
    : undefined;
}

/** After a verb, some of these name a real thing: `add_order_item` is not `add_order`. */
const THINGS = /^(item|entry|record|result|response|content|version|action|copy|function|object)$/;

function isPadding(word: string, tool: Tool): boolean {
  if (/^\d$/.test(word)) return true;
  return PADDING.has(word) && !(THINGS.test(word) && tool.described.has(word));
}
