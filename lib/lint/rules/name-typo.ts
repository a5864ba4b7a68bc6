import { distance } from "fastest-levenshtein";
import type { Severity } from "@/lib/domain/finding";
import { code, named } from "@/lib/utils/phrases";
import { groupsBy } from "../groups";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";

/** One word of a name, with the rest of the name as its key. */
type Slot = { tool: Tool; word: string; rest: string };

export const nameTypo: Rule = {
  id: "name-typo",
  why: "A model corrects spelling as it writes, so calls meant for one tool reach the other.",
  howToFix: "Remove the misspelt tool, or rename one so that they differ by a whole word.",
  check: ({ tools }) => groupsBy(tools.flatMap(slotsOf), ({ rest }) => [rest]).flatMap(nearPairs),
};

function slotsOf(tool: Tool): Slot[] {
  return tool.singularWords
    .map((word, index) => ({ tool, word, rest: tool.singularWords.with(index, "*").join(" ") }))
    .filter(({ word }) => /^\p{L}{3,}$/u.test(word));
}

/** Each name is reported beside the first that it resembles, so findings grow with names, not pairs. */
function nearPairs(slots: Slot[]): Report[] {
  const reports: Report[] = [];
  for (const [index, b] of slots.entries()) {
    for (const a of slots.slice(0, index)) {
      const severity = judge(a, b);
      if (!severity) continue;
      const tools = [a.tool, b.tool];
      const message = `${named(tools)} are spelt almost alike (${code(a.word)}, ${code(b.word)}).`;
      reports.push({ severity, tools, message });
      break;
    }
  }
  return reports;
}

/** There is no dictionary: a word counts as real when its own tool's description uses it. */
function judge(a: Slot, b: Slot): Severity | undefined {
  if (a.word === b.word || a.word[0] !== b.word[0]) return undefined;
  if (Math.abs(a.word.length - b.word.length) > 2) return undefined;
  const edits = distance(a.word, b.word);
  if (edits > 2) return undefined;
  if (american(a.word) === american(b.word)) return "warning";

  const length = Math.max(a.word.length, b.word.length);
  const swapped = edits === 2 && isSwap(a.word, b.word);
  if (edits === 2 && !swapped && length < 8) return undefined;
  if (isAttested(a) && isAttested(b)) return edits === 1 && length >= 6 ? "note" : undefined;
  if (isCorrected(a, b) || isCorrected(b, a)) return isInflection(a, b) ? undefined : "warning";
  if (swapped) return "warning";
  const dropsInnerLetter = a.word.length !== b.word.length && a.word.at(-1) === b.word.at(-1);
  return edits === 1 && !isInflection(a, b) && (length >= 6 || (length >= 4 && dropsInnerLetter))
    ? "warning"
    : undefined;
}

function isAttested({ tool, word }: Slot): boolean {
  return tool.described.has(word);
}

/** The description spells the word as the other name does. */
function isCorrected(slot: Slot, other: Slot): boolean {
  return !isAttested(slot) && slot.tool.described.has(other.word) && other.word.length > 3;
}

/** `archive` and `archived`, `own` and `owner`. */
function isInflection(a: Slot, b: Slot): boolean {
  const [short, long] = a.word.length < b.word.length ? [a.word, b.word] : [b.word, a.word];
  return long.startsWith(short) && /^(d|ed|er)$/.test(long.slice(short.length));
}

function isSwap(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return a.slice(0, at) + a[at + 1] + a[at] + a.slice(at + 2) === b;
}

function american(word: string): string {
  return word
    .replace(/(?<=..)our/, "or")
    .replace(/(?<=...[iy])s(?=e|ation|ing)/, "z")
    .replace(/(?<=...)tre$/, "ter")
    .replace(/(?<=...)ogue$/, "og")
    .replace(/(?<=...)ence$/, "ense")
    .replace(/(?<=...e)ll(?=ed|ing)/, "l");
}
