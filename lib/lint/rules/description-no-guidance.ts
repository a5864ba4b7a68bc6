import { isReadVerb } from "../canonical-words";
import { eachTool, type LintRule } from "../rule";

const WHEN = /\b(use[sd]?|using|useful|when(ever)?|if|before|after|instead|only|best for|call)\b/i;
const RETURNS =
  /\b(return|result|respon[ds]|output|includ|provid|give|yield|contain|such as)|[:(]/i;
/** Past this many different words, a description says much even without the usual cues. */
const MAX_WORDS = 12;
/** "Get the current price of a stock" does say what comes back. */
const MIN_WORDS_FOR_READ_TOOL = 6;

export const descriptionNoGuidance: LintRule = {
  id: "description-no-guidance",
  harm: "waste",
  why: "A model picks better when it knows which questions a tool is for, and plans better when it knows what comes back.",
  howToFix: 'Add a sentence that starts "Use when" and one that starts "Returns".',
  check: eachTool(({ description, descriptionWords, quality, outputSchema }) => {
    if (quality !== "informative" || descriptionWords.size > MAX_WORDS || outputSchema)
      return undefined;
    // The cues are English.
    if (/(?![a-z])\p{L}/iu.test(description)) return undefined;
    if (WHEN.test(description) || RETURNS.test(description)) return undefined;
    const [verb = ""] = descriptionWords;
    if (isReadVerb(verb) && descriptionWords.size >= MIN_WORDS_FOR_READ_TOOL) return undefined;
    const end = "neither when to use it nor what comes back";
    return [{ severity: "note", predicate: [`says ${end}`, `each say ${end}`] }];
  }),
};
