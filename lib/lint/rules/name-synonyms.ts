import { named } from "@/lib/utils/phrases";
import { canonicalWord, isVerb } from "../canonical-words";
import { differ, groupsSharingKey } from "../groups";
import { crossReferenced } from "../mentions";
import { unorderedKey } from "../name-keys";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";
import { PADDING } from "../vocabulary";

export const nameSynonyms: LintRule = {
  id: "name-synonyms",
  harm: "mix-up",
  why: "The names mean the same, so the wording of the question decides which tool runs.",
  howToFix:
    "Keep one, or put the difference in the names. If both must stay, say in each description when to use the other.",
  check({ tools }) {
    const reports = new Map<string, RuleReport>();
    for (const group of groupsSharingKey(tools, synonymKeys)) {
      if (!differ(group, (tool) => unorderedKey(tool.singularWords))) continue;
      reports.set(group.map(({ id }) => id).join("\n"), {
        severity: crossReferenced(group) ? "note" : "warning",
        tools: group,
        message: `${named(group)} mean the same in different words.`,
      });
    }
    return [...reports.values()];
  },
};

/** "get" with a plural means "list", and "find" with a singular means "get". */
function synonymKeys(tool: LintTool): string[] {
  const words = tool.singularWords.flatMap((word, index, all) => {
    if (word === "up" && all[index - 1] === "look") return [];
    return word === "look" ? "get" : canonicalWord(word);
  });
  // Before the verb, a plural is only a namespace, as in `users_get` and `users_list`.
  const verbAt = tool.words.findIndex(isVerb);
  const many = tool.singularWords.some(
    (word, index) => index > verbAt && word !== tool.words[index] && !PADDING.has(word),
  );
  const swap = (from: string, to: string): string =>
    unorderedKey(words.map((word) => (word === from ? to : word)));
  if (verbAt < 0) {
    const verbs = possibleVerbs(tool.singularWords.at(-1) ?? "");
    return [words, ...verbs.map((verb) => words.with(-1, canonicalWord(verb)))].map(unorderedKey);
  }
  if (many) return [swap("get", "list")];
  return [unorderedKey(words), ...(tool.words.includes("find") ? [swap("search", "get")] : [])];
}

/** What the action may be in `flight_booking` or `text_translation`. */
function possibleVerbs(noun: string): string[] {
  const root = noun.replace(/(?<=...)(ing|ion|or|er)$/, "");
  return root === noun ? [] : [root, `${root}e`];
}
