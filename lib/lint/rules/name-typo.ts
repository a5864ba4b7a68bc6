import { distance } from "fastest-levenshtein";
import type { Severity } from "@/lib/domain/finding";
import { code, named } from "@/lib/utils/phrases";
import { groupsSharingKey } from "../groups";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";

/** One word of a name, with the rest of the name as its key. */
type NameWord = { tool: LintTool; word: string; rest: string };

export const nameTypo: LintRule = {
  id: "name-typo",
  harm: "mix-up",
  why: "A model corrects spelling as it writes, so calls meant for one tool reach the other.",
  howToFix: "Remove the misspelled tool, or rename one so that they differ by a whole word.",
  check: ({ tools }) =>
    groupsSharingKey(tools.flatMap(nameWordsOf), ({ rest }) => [rest]).flatMap(nearPairs),
};

function nameWordsOf(tool: LintTool): NameWord[] {
  return tool.singularWords
    .map((word, index) => ({ tool, word, rest: tool.singularWords.with(index, "*").join(" ") }))
    .filter(({ word }) => /^\p{L}{3,}$/u.test(word));
}

/** Each name is reported beside the first that it resembles, so findings grow with names, not pairs. */
function nearPairs(nameWords: NameWord[]): RuleReport[] {
  const reports: RuleReport[] = [];
  for (const [index, b] of nameWords.entries()) {
    for (const a of nameWords.slice(0, index)) {
      const severity = typoSeverity(a, b);
      if (!severity) continue;
      const tools = [a.tool, b.tool];
      const message = `${named(tools)} are spelled almost the same (${code(a.word)}, ${code(b.word)}).`;
      reports.push({ severity, tools, message });
      break;
    }
  }
  return reports;
}

/** There is no dictionary: a word counts as real when its own tool's description uses it. */
function typoSeverity(a: NameWord, b: NameWord): Severity | undefined {
  if (a.word === b.word || a.word[0] !== b.word[0]) return undefined;
  if (Math.abs(a.word.length - b.word.length) > 2) return undefined;
  const edits = distance(a.word, b.word);
  if (edits > 2) return undefined;
  if (americanSpelling(a.word) === americanSpelling(b.word)) return "warning";

  const length = Math.max(a.word.length, b.word.length);
  const swapped = edits === 2 && isTransposition(a.word, b.word);
  if (edits === 2 && !swapped && length < 8) return undefined;
  if (isInDescription(a) && isInDescription(b))
    return edits === 1 && length >= 6 ? "note" : undefined;
  if (isCorrected(a, b) || isCorrected(b, a)) return isInflection(a, b) ? undefined : "warning";
  if (swapped) return "warning";
  const dropsInnerLetter = a.word.length !== b.word.length && a.word.at(-1) === b.word.at(-1);
  return edits === 1 && !isInflection(a, b) && (length >= 6 || (length >= 4 && dropsInnerLetter))
    ? "warning"
    : undefined;
}

function isInDescription({ tool, word }: NameWord): boolean {
  return tool.descriptionWords.has(word);
}

/** The description spells the word as the other name does. */
function isCorrected(own: NameWord, other: NameWord): boolean {
  return (
    !isInDescription(own) && own.tool.descriptionWords.has(other.word) && other.word.length > 3
  );
}

/** `archive` and `archived`, `own` and `owner`. */
function isInflection(a: NameWord, b: NameWord): boolean {
  const [short, long] = a.word.length < b.word.length ? [a.word, b.word] : [b.word, a.word];
  return long.startsWith(short) && /^(d|ed|er)$/.test(long.slice(short.length));
}

function isTransposition(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return a.slice(0, at) + a[at + 1] + a[at] + a.slice(at + 2) === b;
}

function americanSpelling(word: string): string {
  return word
    .replace(/(?<=..)our/, "or")
    .replace(/(?<=...[iy])s(?=e|ation|ing)/, "z")
    .replace(/(?<=...)tre$/, "ter")
    .replace(/(?<=...)ogue$/, "og")
    .replace(/(?<=...)ence$/, "ense")
    .replace(/(?<=...e)ll(?=ed|ing)/, "l");
}
