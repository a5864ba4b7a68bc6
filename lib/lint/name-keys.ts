import { named } from "@/lib/utils/phrases";
import { differ, groupsSharingKey } from "./groups";
import { crossReferenced } from "./mentions";
import type { LintRule } from "./rule";
import type { LintTool } from "./toolset";
import { DIRECTIONS, FILLERS } from "./vocabulary";

// Each key ignores one more kind of difference than the key above it. A rule reports names that share
// its key but not the key above, so that a pair of names is reported by only one rule.

export function namesDifferingBy(
  key: (tool: LintTool) => string,
  keyAbove: (tool: LintTool) => string,
  predicate: string,
  areToldApart: (tools: LintTool[]) => boolean = () => false,
): LintRule["check"] {
  return ({ tools }) =>
    groupsSharingKey(tools, (tool) => [key(tool)])
      .filter((group) => differ(group, keyAbove))
      .map((tools) => ({
        severity: crossReferenced(tools) || areToldApart(tools) ? "note" : "warning",
        tools,
        message: `${named(tools)} ${predicate}.`,
      }));
}

export function normalizedKey({ name }: Pick<LintTool, "name">): string {
  return name.toLowerCase().replace(/[\s_./:-]/g, "");
}

export function singularKey(tool: LintTool): string {
  return tool.singularWords.join("") || tool.name;
}

const PHRASAL = /^(turn|switch|log|sign|check|zoom|opt) (in|on)$/;

/** Ignores word order, except across a word such as "to": `usd_to_eur` is not `eur_to_usd`. */
export function unorderedKey(words: string[]): string {
  const sides: string[][] = [[]];
  for (const [index, word] of words.entries()) {
    if (DIRECTIONS.has(word) && !PHRASAL.test(`${words[index - 1]} ${word}`)) sides.push([word]);
    else if (!FILLERS.has(word)) sides.at(-1)?.push(word);
  }
  return sides.map((side) => side.sort().join(" ")).join("|");
}
