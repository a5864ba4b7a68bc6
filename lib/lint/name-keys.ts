import type { Tool } from "./toolset";
import { DIRECTIONS, FILLERS } from "./vocabulary";

// Each key forgives all that the one before does and one thing more. A rule reports the names that
// share its key but not the one before, so that two names are reported once, for the closest likeness.

export function lettersKey({ name }: Pick<Tool, "name">): string {
  return name.toLowerCase().replace(/[\s_./:-]/g, "");
}

export function singularKey(tool: Tool): string {
  return tool.singularWords.join("") || tool.name;
}

const PHRASAL = /^(turn|switch|log|sign|check|zoom|opt) (in|on)$/;

/** Words move freely, but not across a direction: `usd_to_eur` is not `eur_to_usd`. */
export function unorderedKey(words: string[]): string {
  const sides: string[][] = [[]];
  for (const [index, word] of words.entries()) {
    if (DIRECTIONS.has(word) && !PHRASAL.test(`${words[index - 1]} ${word}`)) sides.push([word]);
    else if (!FILLERS.has(word)) sides.at(-1)?.push(word);
  }
  return sides.map((side) => side.sort().join(" ")).join("|");
}
