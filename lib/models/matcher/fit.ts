import type { ToolSpec } from "@/lib/domain/tool";
import { isGeneralAction, synonymsOf } from "@/lib/similarity/synonyms";
import { toolText } from "@/lib/similarity/tool-text";
import { keywordsOf, stemOf, stemsOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";
import { mentionsIn } from "./mentions";

/** A tool's stems: those of its name, those that say what it does, and all of them. */
type Vocabulary = {
  name: Set<string>;
  purpose: Set<string>;
  all: Set<string>;
  ruledOut: Set<string>;
};

const OPEN_SOURCES = stemsOf("web internet");
const ROOT_LENGTH = 6;

export const vocabularyOf = memoized((tool: ToolSpec): Vocabulary => {
  const { name, purpose, parameters, choices, ruledOut } = toolText(tool);
  const stems = (...texts: string[]): Set<string> =>
    new Set(keywordsOf(texts.join(" ")).map(stemOf));
  return {
    name: stems(name),
    purpose: stems(name, purpose),
    all: stems(name, purpose, parameters, choices),
    ruledOut: stems(ruledOut),
  };
});

export function matchedWords(tool: ToolSpec, text: string): string[] {
  const { all } = vocabularyOf(tool);
  return [...new Set(keywordsOf(text))].filter((word) => all.has(stemOf(word)));
}

/**
 * Ranking always has a winner; this says whether it has enough to do with the question.
 * That takes one telling word or several weak ones, unless all else in the question is a value: "Find Acme".
 */
export function fits(tool: ToolSpec, text: string): boolean {
  const { purpose, all, ruledOut } = vocabularyOf(tool);
  let evidence = 0;
  for (const stem of new Set(keywordsOf(text).map(stemOf))) {
    const isSearch = [stem, ...synonymsOf(stem)].includes("search");
    const worth = isGeneralAction(stem) ? 0.4 : 1;
    if (isSearch && searchesAnything(tool)) evidence += 1;
    else if (purpose.has(stem)) evidence += worth;
    else if (ruledOut.has(stem)) evidence -= worth;
    else if (all.has(stem) || isNear(stem, purpose)) evidence += worth / 2;
  }
  if (evidence >= 0.9) return true;
  return (
    evidence > 0 &&
    mentionsIn(text, all).every(
      ({ kind, value }) =>
        kind !== "phrase" || stemsOf(value).every((stem) => isNear(stem, purpose)),
    )
  );
}

/** A web search has a use for words that its description never mentions. */
export function searchesAnything(tool: ToolSpec): boolean {
  const { purpose } = vocabularyOf(tool);
  return purpose.has("search") && OPEN_SOURCES.some((stem) => purpose.has(stem));
}

/** A synonym, or a word of the same family that the stemmer keeps apart: multiply, multiplication. */
function isNear(stem: string, stems: Set<string>): boolean {
  if (synonymsOf(stem).some((synonym) => stems.has(synonym))) return true;
  const root = stem.slice(0, ROOT_LENGTH);
  return root.length === ROOT_LENGTH && [...stems].some((other) => other.startsWith(root));
}
