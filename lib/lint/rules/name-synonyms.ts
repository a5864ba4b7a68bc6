import { differ, groupsBy } from "../groups";
import { crossReferenced } from "../mentions";
import { unorderedKey } from "../name-keys";
import { named } from "../phrases";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";
import { PADDING } from "../vocabulary";

// Stricter than the synonyms that ranking uses: these can replace each other in a name.
const SAME = [
  "get fetch retrieve obtain read load lookup show view display grab",
  "search find query locate",
  "list enumerate",
  "create add make insert new",
  "delete remove destroy erase del",
  "update edit modify change alter amend",
  "send dispatch transmit",
  "run execute exec invoke",
  "start begin launch",
  "stop halt terminate",
  "cancel abort",
  "calculate compute calc",
  "validate verify check",
  "save store persist",
  "book reserve",
  "buy purchase",
  "booking reservation",
  "customer client",
  "email mail",
  "message msg",
  "image picture photo img",
  "folder directory dir",
  "document doc",
  "repository repo",
  "organization organisation org",
  "configuration config setting",
  "statistic stat",
  "database db",
  "info information detail data",
].map((line) => line.split(" "));

const FIRST = new Map(SAME.flatMap((words) => words.map((word) => [word, words[0] ?? word])));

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
    return word === "look" ? "get" : (FIRST.get(word) ?? word);
  });
  const many = tool.singularWords.some(
    (word, index) => word !== tool.words[index] && !PADDING.has(word),
  );
  const swap = (from: string, to: string): string =>
    unorderedKey(words.map((word) => (word === from ? to : word)));
  if (many) return [swap("get", "list")];
  return [unorderedKey(words), ...(tool.words.includes("find") ? [swap("search", "get")] : [])];
}
