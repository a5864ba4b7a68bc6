import type { Json } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import type { Mask } from "./mask";

/** This many words in a row count as a quotation. Fewer occur in any two texts by chance. */
const MIN_QUOTED_WORDS = 4;

/** In these scripts no space ends a word, so each character counts as one. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
/** An escape such as `\n` is matched first, so that its letter is not taken for part of a word. */
const TOKEN = new RegExp(
  String.raw`\\[nrt]|([${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,200})`,
  "gu",
);
const SENTENCE_END = /\n|[.!?;:]\s|[。！？]/;
/** Such as `VIP-4417`: unlike an ordinary word, it gives something away by itself. */
const CODE = /^(?=.*\p{L})(?=.*\d).{6,200}$/u;

type Word = { text: string; from: number; to: number };

function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 1: word, index } of text.matchAll(TOKEN)) {
    if (word) words.push({ text: word.toLowerCase(), from: index, to: index + word.length });
  }
  return words;
}

const phraseOf = (words: Word[]): string => words.map(({ text }) => text).join(" ");

/** Each sequence of words of that length in a prompt, each shorter sentence, and each code in it. */
function phrasesIn(prompt: string): Word[][] {
  const words = wordsIn(prompt);
  const stretches = words
    .slice(MIN_QUOTED_WORDS - 1)
    .map((_, at) => words.slice(at, at + MIN_QUOTED_WORDS));
  const sentences = prompt.split(SENTENCE_END).map(wordsIn);
  const codes = prompt.split(/\s+/).filter((word) => CODE.test(word));
  const short = [...sentences.filter(({ length }) => length > 1), ...codes.map(wordsIn)];
  return [...stretches, ...short.filter(({ length }) => length > 0 && length < MIN_QUOTED_WORDS)];
}

/**
 * Hides the words that a text quotes from these prompts, whatever their letter case and the spaces
 * and punctuation between them. Punctuation stays, so JSON and code keep their syntax.
 */
export function hideQuotesOf(prompts: string[]): Mask {
  const all = prompts.flatMap(phrasesIn);
  const phrases = new Set(all.map(phraseOf));
  const firstWords = new Set(all.map(([first]) => first?.text));
  return (text) => {
    const words = wordsIn(text);
    let shown = "";
    let quotedUpTo = 0;
    for (const [at, { text: word, from, to }] of words.entries()) {
      for (let length = firstWords.has(word) ? MIN_QUOTED_WORDS : 0; length > 0; length--) {
        if (!phrases.has(phraseOf(words.slice(at, at + length)))) continue;
        quotedUpTo = Math.max(quotedUpTo, at + length);
        break;
      }
      if (at < quotedUpTo) shown += text.slice(shown.length, from) + "•".repeat(to - from);
    }
    return shown + text.slice(shown.length);
  };
}

/** Applies a mask to each text in a JSON value, and leaves its keys and numbers as they are. */
export function inJson(mask: Mask): (value: Json) => Json {
  return function visit(value: Json): Json {
    if (typeof value === "string") return mask(value);
    if (Array.isArray(value)) return value.map(visit);
    return isObject(value) ? mapValues(value, visit) : value;
  };
}
