import { isStopWord, stemOf } from "@/lib/similarity/words";
import { canonicalWord, isReadVerb, isVerb } from "./canonical-words";
import { wordSet } from "./vocabulary";

export type DescriptionQuality = "missing" | "repeats-name" | "vague" | "informative";

const PLACEHOLDER =
  /^\P{L}*(todo( ?[:-].*)?|tbd|fixme|n\/?a|none|null|x+|(no |tool )?description)?\P{L}*$/iu;
const IGNORED_WORDS = wordSet("tool function new given specified specific particular allow return");
const VAGUE = wordSet(`
  data info information detail stuff thing item record result various general generic relevant
  related useful handle process manage perform operation action task work deal helper utility misc
  different multiple several everything request input help need needed
`);
const EMPTY_OBJECT =
  /\b(data|info(rmation)?|details|stuff|things?|something)\b|^(get|fetch|return|show)s? (the |some )?(numbers|figures|values|results)\b/i;
/** A description with more words than this counts as informative. */
const MAX_WORDS = 20;

/** What a description adds to its tool's name. Each verdict has a rule of its own. */
export function descriptionQualityOf(
  text: string,
  words: Set<string>,
  nameWords: string[],
): DescriptionQuality {
  if (text.length < 100 && PLACEHOLDER.test(text)) return "missing";
  if (words.size > MAX_WORDS) return "informative";
  const inName = new Set(nameWords.map(canonicalStem));
  const added = [...words].filter(
    (word) => !isStopWord(word) && !IGNORED_WORDS.has(word) && !inName.has(canonicalStem(word)),
  );
  if (added.length === 0) return "repeats-name";
  const isVague = (word: string): boolean => VAGUE.has(word);
  if (added.some(isVague) && added.every((word) => isVague(word) || isReadVerb(word)))
    return "vague";
  // "Billing data" for `list_invoices` has one word of substance, and does not even name the thing.
  const empty = EMPTY_OBJECT.exec(text)?.[0].toLowerCase() ?? "";
  const substance = added.filter(
    (word) => !isVague(word) && !isVerb(word) && !empty.includes(word),
  );
  const namesTheThing = [...words].some((word) => !isVerb(word) && inName.has(canonicalStem(word)));
  return substance.length <= 1 && !namesTheThing && empty ? "vague" : "informative";
}

function canonicalStem(word: string): string {
  return stemOf(canonicalWord(word));
}
