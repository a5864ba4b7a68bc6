import type { Json } from "@/lib/domain/json";
import { isStopWord, keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { asText, parseJson, roundedNumber } from "@/lib/utils/json";
import type { Mention, MentionKind, Span } from "./mentions";
import type { Slot, SlotKind } from "./slots";

/** A value that the text offers for a slot. From 1 up, it is sure enough for an optional one. */
export type Candidate = Span & { slot: Slot; value: Json; kind: string; score: number };

/** How well each kind of mention suits each kind of slot, before the words around it are read. */
const SUITS: Partial<Record<SlotKind, Partial<Record<MentionKind, number>>>> = {
  number: { number: 0.6 },
  email: { email: 2, quote: 0.1, name: 0.1 },
  url: { url: 2, code: 0.4, quote: 0.3 },
  date: { date: 1.5, quote: 0.1, number: 0.05 },
  time: { time: 1.5, date: 0.4 },
  id: { code: 0.8, number: 0.5, quote: 0.5, name: 0.2, url: 0.3, email: 0.2 },
  query: { quote: 1.2, message: 1, name: 0.7, code: 0.6, email: 0.6, phrase: 0.4 },
  prose: { message: 1.3, quote: 1.1, name: 0.1 },
  name: { name: 0.8, quote: 0.7, code: 0.5, email: 0.5, url: 0.4, phrase: 0.2 },
};

const INTRODUCES = /\b(?:in|for|of|to|from|at|on|about|named|called|by|is)\s+$/i;
const NEGATES =
  /\b(?:no|not|without|never|exclud\w*|disabl\w*|skip|don['’]?t)\b(?:\s+\w+){0,2}\s*$/i;
const FLAG_WORDS = stemsOf("is has include enable use with only show");
/** Prepositions say which end of a range or a journey a value is. */
const ROLES: [RegExp, string[]][] = [
  [
    /\b(?:from|since|between|after|over|above|least)\W+$/i,
    stemsOf("from origin source start departure base min minimum"),
  ],
  [
    /\b(?:to|into|until|before|under|below|most)\W+$/i,
    stemsOf("to destination target end arrival max maximum"),
  ],
  [/\b(?:in|at|near)\W+$/i, stemsOf("location city country region place area where year")],
  [/\b(?:top|first|last|latest)\W+$/i, stemsOf("limit count top num number size")],
  [/[$€£]$/, stemsOf("amount price cost budget total")],
];

/** What stands around a stretch of text, read once for all slots. */
type Context = {
  before: string;
  after: string;
  leading: string[];
  trailing: string[];
  roles: string[];
};
type Word = { stem: string; start: number; end: number };

export function candidatesFor(slots: Slot[], text: string, mentions: Mention[]): Candidate[] {
  const placed = mentions.map((mention) => ({ mention, context: contextOf(text, mention) }));
  const words = [...text.matchAll(/[\p{L}\p{M}]+|\p{N}+/gu)].map(({ 0: word, index }) => ({
    stem: stemOf(word.toLowerCase()),
    start: index,
    end: index + word.length,
  }));
  return slots.flatMap((slot) => {
    if (slot.kind === "choice") return choiceCandidates(slot, text, words);
    if (slot.kind === "boolean") return booleanCandidate(slot, text, words) ?? [];
    return placed.flatMap(({ mention, context }) => mentionCandidate(slot, mention, context) ?? []);
  });
}

function mentionCandidate(slot: Slot, mention: Mention, context: Context): Candidate | undefined {
  const suits = SUITS[slot.kind]?.[mention.kind];
  const isLoose = mention.kind === "phrase" && slot.kind !== "query";
  if (!suits || (isLoose && !isIntroduced(slot, context))) return undefined;
  const value =
    slot.kind === "number" ? (parseJson(mention.value) ?? Number(mention.value)) : mention.value;
  const isNumber = slot.isWholeNumber ? Number.isInteger : Number.isFinite;
  if (slot.kind === "number" && !isNumber(roundedNumber(value))) return undefined;
  const cue = cueFor(slot, context);
  const bonus = isLoose ? cue / 2 : cue + (resembles(slot, mention) ? 0.5 : 0);
  return { ...mention, slot, value, score: suits + bonus };
}

function contextOf(text: string, { start, end }: Span): Context {
  const before = text.slice(Math.max(0, start - 60), start);
  const after = text.slice(end, end + 30);
  const stems = (passage = ""): string[] => keywordsOf(passage).map(stemOf);
  return {
    before,
    after,
    leading: stems(before.split(/[,;?\d]|\. /).at(-1))
      .reverse()
      .slice(0, 3),
    trailing: stems(after.split(/[,;.?\d]|\b(?:and|with|in|for|to|at|from|of)\b/, 1)[0]).slice(
      0,
      2,
    ),
    roles: ROLES.flatMap(([pattern, names]) => (pattern.test(before) ? names : [])),
  };
}

/** Lower-case words are a value only where the grammar sets them apart: "in oslo", "city oslo". */
function isIntroduced({ nameStems }: Slot, { before, after, leading }: Context): boolean {
  return nameStems.includes(leading[0] ?? "") || INTRODUCES.test(before) || /^['’]s\b/.test(after);
}

/** How strongly the words around a value point at the slot: the nearer, the more. */
function cueFor(
  { nameStems, descriptionStems }: Slot,
  { leading, trailing, roles }: Context,
): number {
  const weight = (stem: string): number =>
    nameStems.includes(stem) ? 1 : descriptionStems.includes(stem) ? 0.35 : 0;
  const pull = (stems: string[]): number =>
    stems.reduce((sum, stem, distance) => sum + weight(stem) / (1 + distance), 0);
  return (
    pull(leading) +
    0.9 * pull(trailing) +
    (roles.some((stem) => nameStems.includes(stem)) ? 0.6 : 0)
  );
}

/** `ORD-7` resembles `order_id`, and any name resembles a slot that asks for one. */
function resembles({ nameStems, descriptionStems }: Slot, { kind, value }: Mention): boolean {
  const stems = [...nameStems, ...descriptionStems];
  if (kind === "name") return stems.includes("name");
  const prefix = kind === "code" ? /^[a-z]{2,}/.exec(value.toLowerCase())?.[0] : undefined;
  return prefix !== undefined && stems.some((stem) => stem.startsWith(prefix));
}

/** The first few places where the text has these words in a row, in any inflection. */
function occurrences(words: Word[], stems: string[]): Span[] {
  const spans: Span[] = [];
  for (const [at, { stem, start }] of words.entries()) {
    if (stem !== stems[0] || !stems.every((next, offset) => words[at + offset]?.stem === next))
      continue;
    if (spans.push({ start, end: words[at + stems.length - 1]?.end ?? start }) === 3) break;
  }
  return spans;
}

function choiceCandidates(slot: Slot, text: string, words: Word[]): Candidate[] {
  return slot.choices.flatMap((value) => {
    const stems = stemsOf(asText(value));
    return occurrences(words, stems).map((span) => {
      const context = contextOf(text, span);
      const isVague = typeof value !== "string" || wordsOf(value).every(isStopWord);
      // In "from team to enterprise", the first is the value that is being left.
      const isOld = /\bfrom (?:the )?$/i.test(context.before) && !slot.nameStems.includes("from");
      const score =
        (isVague ? 0.5 : 3) + stems.length / 10 + cueFor(slot, context) - (isOld ? 0.9 : 0);
      return { ...span, slot, value, kind: "choice", score };
    });
  });
}

function booleanCandidate(slot: Slot, text: string, words: Word[]): Candidate | undefined {
  const [span] = occurrences(
    words,
    slot.nameStems.filter((stem) => !FLAG_WORDS.includes(stem)),
  );
  if (!span) return undefined;
  const { before, after } = contextOf(text, span);
  const isOff =
    NEGATES.test(before) || /^\W+(?:(?:set )?to |is )?(?:false|off|disabled)\b/i.test(after);
  return { ...span, slot, value: !isOff, kind: "boolean", score: 1.5 };
}
