import type { Json } from "@/lib/domain/json";
import { isStopWord, keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { asText, parseJson, roundedNumber } from "@/lib/utils/json";
import type { Entity, EntityKind, Extent } from "./mentions";
import type { Slot, SlotKind } from "./slots";

/** A possible value for a slot. An optional slot is filled only from a score of 1. */
export type ValueMatch = Extent & { slot: Slot; value: Json; kind: string; score: number };

/** How well each kind of entity matches each kind of slot, before the nearby words are scored. */
const BASE_SCORES: Partial<Record<SlotKind, Partial<Record<EntityKind, number>>>> = {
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
/** Prepositions tell whether a value is the start or the end of a range or a journey. */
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

/** The words before and after an entity, computed once for all slots. */
type Surroundings = {
  before: string;
  after: string;
  leading: string[];
  trailing: string[];
  roles: string[];
};
type StemmedWord = { stem: string; start: number; end: number };

export function candidatesFor(slots: Slot[], text: string, mentions: Entity[]): ValueMatch[] {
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

function mentionCandidate(
  slot: Slot,
  mention: Entity,
  context: Surroundings,
): ValueMatch | undefined {
  const baseScore = BASE_SCORES[slot.kind]?.[mention.kind];
  const isLoose = mention.kind === "phrase" && slot.kind !== "query";
  if (!baseScore || (isLoose && !isIntroduced(slot, context))) return undefined;
  const value =
    slot.kind === "number" ? (parseJson(mention.value) ?? Number(mention.value)) : mention.value;
  const isNumber = slot.isWholeNumber ? Number.isInteger : Number.isFinite;
  if (slot.kind === "number" && !isNumber(roundedNumber(value))) return undefined;
  const cue = contextScore(slot, context);
  const bonus = isLoose ? cue / 2 : cue + (resembles(slot, mention) ? 0.5 : 0);
  return { ...mention, slot, value, score: baseScore + bonus };
}

function contextOf(text: string, { start, end }: Extent): Surroundings {
  const before = text.slice(Math.max(0, start - 60), start);
  const after = text.slice(end, end + 30);
  const stems = (passage = ""): string[] => keywordsOf(passage).map(stemOf);
  const clauseBefore = before.split(/[,;?\d]|\. /).at(-1);
  const [clauseAfter] = after.split(/[,;.?\d]|\b(?:and|with|in|for|to|at|from|of)\b/, 1);
  return {
    before,
    after,
    leading: stems(clauseBefore).reverse().slice(0, 3),
    trailing: stems(clauseAfter).slice(0, 2),
    roles: ROLES.flatMap(([pattern, names]) => (pattern.test(before) ? names : [])),
  };
}

/** Lower-case words count as a value only if something introduces them: "in oslo", "city oslo". */
function isIntroduced({ nameStems }: Slot, { before, after, leading }: Surroundings): boolean {
  return nameStems.includes(leading[0] ?? "") || INTRODUCES.test(before) || /^['’]s\b/.test(after);
}

/** How strongly the words around a value suggest this slot. Nearer words count more. */
function contextScore(
  { nameStems, descriptionStems }: Slot,
  { leading, trailing, roles }: Surroundings,
): number {
  const weight = (stem: string): number =>
    nameStems.includes(stem) ? 1 : descriptionStems.includes(stem) ? 0.35 : 0;
  const weighted = (stems: string[]): number =>
    stems.reduce((sum, stem, distance) => sum + weight(stem) / (1 + distance), 0);
  const roleScore = roles.some((stem) => nameStems.includes(stem)) ? 0.6 : 0;
  return weighted(leading) + 0.9 * weighted(trailing) + roleScore;
}

/** `ORD-7` resembles `order_id`, and any name resembles a slot that asks for one. */
function resembles({ nameStems, descriptionStems }: Slot, { kind, value }: Entity): boolean {
  const stems = [...nameStems, ...descriptionStems];
  if (kind === "name") return stems.includes("name");
  const prefix = kind === "code" ? /^[a-z]{2,}/.exec(value.toLowerCase())?.[0] : undefined;
  return prefix !== undefined && stems.some((stem) => stem.startsWith(prefix));
}

/** The first few places where the text has these words in a row, in any inflection. */
function occurrences(words: StemmedWord[], stems: string[]): Extent[] {
  const spans: Extent[] = [];
  for (const [at, { stem, start }] of words.entries()) {
    if (stem !== stems[0] || !stems.every((next, offset) => words[at + offset]?.stem === next))
      continue;
    if (spans.push({ start, end: words[at + stems.length - 1]?.end ?? start }) === 3) break;
  }
  return spans;
}

function choiceCandidates(slot: Slot, text: string, words: StemmedWord[]): ValueMatch[] {
  return slot.choices.flatMap((value) => {
    const stems = stemsOf(asText(value));
    return occurrences(words, stems).map((span) => {
      const context = contextOf(text, span);
      const isVague = typeof value !== "string" || wordsOf(value).every(isStopWord);
      // In "from team to enterprise", "team" is the old value and not the one to set.
      const isOld = /\bfrom (?:the )?$/i.test(context.before) && !slot.nameStems.includes("from");
      const score =
        (isVague ? 0.5 : 3) + stems.length / 10 + contextScore(slot, context) - (isOld ? 0.9 : 0);
      return { ...span, slot, value, kind: "choice", score };
    });
  });
}

function booleanCandidate(slot: Slot, text: string, words: StemmedWord[]): ValueMatch | undefined {
  const stems = slot.nameStems.filter((stem) => !FLAG_WORDS.includes(stem));
  const [span] = occurrences(words, stems);
  if (!span) return undefined;
  const { before, after } = contextOf(text, span);
  const isOff =
    NEGATES.test(before) || /^\W+(?:(?:set )?to |is )?(?:false|off|disabled)\b/i.test(after);
  return { ...span, slot, value: !isOff, kind: "boolean", score: 1.5 };
}
