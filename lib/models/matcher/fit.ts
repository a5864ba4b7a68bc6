import type { ToolSpec } from "@/lib/domain/tool";
import { isGeneralAction, synonymsOf } from "@/lib/similarity/synonyms";
import { toolText } from "@/lib/similarity/tool-text";
import { keywordsOf, stemOf, stemsOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";
import { mentionsIn } from "./mentions";

/** The word stems of a tool's name, of what it does, of all its text, and of what it says it is not for. */
type Vocabulary = {
  name: Set<string>;
  purpose: Set<string>;
  all: Set<string>;
  ruledOut: Set<string>;
};

const WEB_WORDS = stemsOf("web internet");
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
 * Whether a tool is relevant enough to be called, since a ranking always has a first place.
 * It needs one specific word or several general ones, unless the rest of the question is values: "Find Acme".
 */
export function fits(tool: ToolSpec, text: string): boolean {
  const { purpose, all, ruledOut } = vocabularyOf(tool);
  let evidence = 0;
  for (const stem of new Set(keywordsOf(text).map(stemOf))) {
    const isSearch = [stem, ...synonymsOf(stem)].includes("search");
    const worth = isGeneralAction(stem) ? 0.4 : 1;
    if (isSearch && isWebSearch(tool)) evidence += 1;
    else if (purpose.has(stem)) evidence += worth;
    else if (ruledOut.has(stem)) evidence -= worth;
    else if (all.has(stem) || isRelated(stem, purpose)) evidence += worth / 2;
  }
  if (evidence >= 0.9) return true;
  return (
    evidence > 0 &&
    mentionsIn(text, all).every(
      ({ kind, value }) =>
        kind !== "phrase" || stemsOf(value).every((stem) => isRelated(stem, purpose)),
    )
  );
}

/** A web search tool also matches words that its description does not mention. */
export function isWebSearch(tool: ToolSpec): boolean {
  const { purpose } = vocabularyOf(tool);
  return purpose.has("search") && WEB_WORDS.some((stem) => purpose.has(stem));
}

/** A synonym, or a related word with a different stem, such as "multiply" and "multiplication". */
function isRelated(stem: string, stems: Set<string>): boolean {
  if (synonymsOf(stem).some((synonym) => stems.has(synonym))) return true;
  const root = stem.slice(0, ROOT_LENGTH);
  return root.length === ROOT_LENGTH && [...stems].some((other) => other.startsWith(root));
}
