import { isStopWord } from "@/lib/similarity/words";
import { code } from "@/lib/utils/phrases";
import { crossReferenced } from "../mentions";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";
import { PADDING, wordSet } from "../vocabulary";

/** The number of shorter names is quadratic in the number of words. */
const MAX_WORDS = 12;
/** The two directions of one conversion are rightly described in the same words. */
const OPPOSITE = wordSet("reverse inverse undo");

export const nameContained: LintRule = {
  id: "name-contained",
  harm: "mix-up",
  why: "The shorter name fits every question that the longer one does, and nothing says which to prefer.",
  howToFix:
    "Name what the longer tool adds, and say in the shorter one's description when to use the other.",
  check({ tools }) {
    const byWords = new Map(tools.map((tool) => [tool.singularWords.join(" "), tool]));
    return tools.flatMap((long): RuleReport[] => {
      for (const words of shorterNames(long.singularWords)) {
        const short = byWords.get(words.join(" "));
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
function shorterNames(words: string[]): string[][] {
  const names: string[][] = [];
  if (words.length > MAX_WORDS) return names;
  for (let cut = 1; cut < words.length; cut++) {
    for (let at = 0; at + cut <= words.length; at++) names.push(words.toSpliced(at, cut));
  }
  return names;
}

function whyAlike(short: LintTool, long: LintTool): string | undefined {
  const extra = long.singularWords.filter((word) => !short.singularWords.includes(word));
  if (extra.length === 0 || extra.some((word) => OPPOSITE.has(word))) return undefined;
  // `get_movies` lists many, and `get_movie_details` opens one.
  if (short.words.some((word) => !long.words.includes(word))) return undefined;
  if (extra.every((word) => isPadding(word, long))) return "the extra words add no information";
  if (extra.some((word) => long.descriptionWords.has(word))) return undefined;
  const keywords = [...long.descriptionWords].filter((word) => !isStopWord(word));
  return keywords.length > 0 && keywords.every((word) => short.descriptionWords.has(word))
    ? "the descriptions do not tell them apart"
    : undefined;
}

/** After a verb, some of these name a real thing: `add_order_item` is not `add_order`. */
const REAL_NOUNS =
  /^(item|entry|record|result|response|content|version|action|copy|function|object)$/;

function isPadding(word: string, tool: LintTool): boolean {
  if (/^\d$/.test(word)) return true;
  return PADDING.has(word) && !(REAL_NOUNS.test(word) && tool.descriptionWords.has(word));
}
