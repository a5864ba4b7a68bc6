import { named } from "@/lib/utils/phrases";
import { differ, groupsBy } from "../groups";
import { isVerb, meaningOf } from "../meanings";
import { crossReferenced } from "../mentions";
import { unorderedKey } from "../name-keys";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";
import { PADDING } from "../vocabulary";

export const nameSynonyms: Rule = {
  id: "name-synonyms",
  why: "The names mean the same, so the wording of the question decides which tool runs.",
  howToFix:
    "Keep one, or put the difference in the names. If both must stay, say in each description when to use the other.",
  check({ tools }) {
    const reports = new Map<string, Report>();
    for (const group of groupsBy(tools, meaningsOf)) {
      if (!differ(group, (tool) => unorderedKey(tool.singularWords))) continue;
      reports.set(group.map(({ id }) => id).join("\n"), {
        severity: crossReferenced(group) ? "note" : "warning",
        tools: group,
        message: `${named(group)} say the same in different words.`,
      });
    }
    return [...reports.values()];
  },
};

/** Getting many things is listing them, and finding one thing is getting it. */
function meaningsOf(tool: Tool): string[] {
  const words = tool.singularWords.flatMap((word, index, all) => {
    if (word === "up" && all[index - 1] === "look") return [];
    return word === "look" ? "get" : meaningOf(word);
  });
  // Before the verb, a plural is only a namespace, as in `users_get` and `users_list`.
  const verbAt = tool.words.findIndex(isVerb);
  const many = tool.singularWords.some(
    (word, index) => index > verbAt && word !== tool.words[index] && !PADDING.has(word),
  );
  const swap = (from: string, to: string): string =>
    unorderedKey(words.map((word) => (word === from ? to : word)));
  if (verbAt < 0) {
    const verbs = verbsBehind(tool.singularWords.at(-1) ?? "");
    return [words, ...verbs.map((verb) => words.with(-1, meaningOf(verb)))].map(unorderedKey);
  }
  if (many) return [swap("get", "list")];
  return [unorderedKey(words), ...(tool.words.includes("find") ? [swap("search", "get")] : [])];
}

/** What the action may be in `flight_booking` or `text_translation`. */
function verbsBehind(noun: string): string[] {
  const root = noun.replace(/(?<=...)(ing|ion|or|er)$/, "");
  return root === noun ? [] : [root, `${root}e`];
}
