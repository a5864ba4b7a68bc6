import { isStopWord, stemOf } from "@/lib/similarity/words";
import { isReadVerb, meaningOf } from "./meanings";
import { wordSet } from "./vocabulary";

export type Substance = "missing" | "name-again" | "vague" | "enough";

const PLACEHOLDER =
  /^\P{L}*(todo( ?[:-].*)?|tbd|fixme|n\/?a|none|null|x+|(no |tool )?description)?\P{L}*$/iu;
const SILENT = wordSet("tool function new given specified specific particular allow return");
const VAGUE = wordSet(`
  data info information detail stuff thing item record result various general generic relevant
  related useful handle process manage perform operation action task work deal helper utility misc
  different multiple several everything request input help need needed
`);
/** A description with more words than this has tried, so it is not judged word by word. */
const MOST_WORDS = 20;

/** What a description adds to its tool's name. Each verdict has a rule of its own. */
export function substanceOf(text: string, words: Set<string>, nameWords: string[]): Substance {
  if (text.length < 100 && PLACEHOLDER.test(text)) return "missing";
  if (words.size > MOST_WORDS) return "enough";
  const inName = new Set(nameWords.map(sense));
  const added = [...words].filter(
    (word) => !isStopWord(word) && !SILENT.has(word) && !inName.has(sense(word)),
  );
  if (added.length === 0) return "name-again";
  const isVague = (word: string): boolean => VAGUE.has(word);
  return added.some(isVague) && added.every((word) => isVague(word) || isReadVerb(word))
    ? "vague"
    : "enough";
}

function sense(word: string): string {
  return stemOf(meaningOf(word));
}
