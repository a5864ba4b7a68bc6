import { stemmer } from "stemmer";

/** In order: a script without spaces, `IDs`, an acronym, a word, a number. */
export const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{M}]+|\p{N}+/gu;

export const STOP_WORDS = new Set(
  `a about above after again all also am an and any anything are as at be because been before being
  between both but by can could d did didn do does doesn doing don during e each etc few for from
  further g had has have having he hello her here hers hey hi him his how i if in into is isn it its
  just kindly know let like ll m may me might more most much must my need no nor not of on once only
  or other our ours over own please re really s same say saying shall she should so some something such t tell
  than thank thanks that the their them then there these they this those through to too until us use
  used using ve very want was we were what when where whether which while who whom whose why will
  with would you your yours`.split(/\s+/),
);

/** The stemmer is slow on long input, and no real word is longer. */
const MAX_WORD_LENGTH = 40;
const MAX_CACHED_STEMS = 50_000;
const stemCache = new Map<string, string>();

/** Lower-case words, from prose or from a name in any convention. */
export function wordsOf(text: string): string[] {
  return (text.normalize().match(WORD) ?? []).map((word) => word.toLowerCase());
}

export function stemOf(word: string): string {
  if (word.length > MAX_WORD_LENGTH) return word;
  let stem = stemCache.get(word);
  if (stem === undefined) {
    if (stemCache.size === MAX_CACHED_STEMS) stemCache.clear();
    stem = stemmer(word);
    stemCache.set(word, stem);
  }
  return stem;
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(stemOf);
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** The words that say what a text is about: no stop words and no numbers. */
export function keywordsOf(text: string): string[] {
  return wordsOf(text).filter((word) => !isStopWord(word) && !/^\p{N}/u.test(word));
}

/** Each stands at its own value. */
export const NUMBER_WORDS =
  "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
