import { keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { groupBy } from "@/lib/utils/collections";
import { code } from "@/lib/utils/phrases";
import { canonicalWord, isReadVerb, isVerb } from "../canonical-words";
import { type LintParameter, lintParametersOf } from "../parameter-text";
import { eachTool, type LintRule, type Symptom } from "../rule";
import type { LintTool } from "../toolset";
import { singular } from "../vocabulary";

/** Between these verbs, a name and its description cannot both be right. */
const OPPOSITES = ["create delete", "update delete", "get delete", "get create", "start stop"]
  .concat(["enable disable", "open close", "upload download", "import export", "approve reject"])
  .map((pair) => pair.split(" "));
/** What a description may say for a word of a name. */
const PARAPHRASES: Record<string, string> = {
  from: "start source origin departure sender",
  to: "end destination target arrival recipient",
  start: "begin first from earliest",
  end: "last until latest",
};

export const descriptionCopied: LintRule = {
  id: "description-copied",
  harm: "misled",
  why: "A model believes the description over the name, and sends one thing in place of the other.",
  howToFix: "Rewrite the copy to say what it is for.",
  check(toolset) {
    const byText = groupBy(toolset.tools.flatMap(lintParametersOf), ({ text }) => text);
    const namesByText = new Map(
      [...byText].map(([text, some]) => [text, new Set(some.map(({ name }) => name))]),
    );
    return eachTool((tool) => [...wrongVerb(tool), ...copiedFields(tool, namesByText)])(toolset);
  },
};

/** A parameter whose text is also that of a neighbour's name, here or in another tool, and fits only that name. */
function copiedFields(tool: LintTool, namesByText: Map<string, Set<string>>): Symptom[] {
  const parameters = lintParametersOf(tool);
  return parameters.flatMap((copy): Symptom[] => {
    const names = namesByText.get(copy.text);
    if (!copy.text || !names || names.size < 2) return [];
    const original = parameters.find(
      (other) =>
        names.has(other.name) &&
        `${other.path.slice(0, -1)}` === `${copy.path.slice(0, -1)}` &&
        fits(copy.text, other, copy) &&
        !fits(copy.text, copy, other),
    );
    if (!original) return [];
    const end = `the description of ${code(original.name)}`;
    return [
      { severity: "warning", subject: copy.subject, predicate: [`has ${end}`, `have ${end}`] },
    ];
  });
}

/** Whether the text has a word that this name has and the other lacks. `repo` fits "repository". */
function fits(text: string, { name }: LintParameter, other: LintParameter): boolean {
  const [words, theirs] = [wordsOf(text), wordsOf(other.name)];
  const own = wordsOf(name).filter((word) => !theirs.includes(word));
  // `id` beside `parent_id` has no word of its own, and so fits any text.
  if (own.length === 0) return !wordsOf(other.name).every((word) => words.includes(word));
  const said = keywordsOf(text).map(stemOf);
  return own
    .flatMap((word) =>
      stemsOf(`${word} ${Object.hasOwn(PARAPHRASES, word) ? PARAPHRASES[word] : ""}`),
    )
    .some((stem) => said.some((one) => one === stem || (stem.length > 2 && one.startsWith(stem))));
}

function wrongVerb({ words, description, descriptionWords }: LintTool): Symptom[] {
  const meaningOf = (verb: string): string => (isReadVerb(verb) ? "get" : canonicalWord(verb));
  const [first = ""] = descriptionWords;
  const verbs = words.filter(isVerb).map(meaningOf);
  const said = meaningOf(singular(first));
  const [own = ""] = verbs;
  if (verbs.length !== 1 || own === said) return [];
  if (!OPPOSITES.some((pair) => pair.includes(own) && pair.includes(said))) return [];
  // `get_report` may well "create" its report.
  if (own === "get" && said === "create") return [];
  const stems = new Set(stemsOf(description));
  const saysItToo =
    [...descriptionWords].some((word) => meaningOf(word) === own) ||
    words.filter(isVerb).some((verb) => stems.has(stemOf(verb)));
  if (saysItToo) return [];
  const end = `described as if to ${first}`;
  return [{ severity: "warning", predicate: [`is ${end}`, `are ${end}`] }];
}
