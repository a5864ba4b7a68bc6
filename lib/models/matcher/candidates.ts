import type { Json } from "@/lib/domain/json";
import { isStopWord, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import type { Mention, MentionKind } from "./mentions";
import type { Slot, SlotKind } from "./slots";

/** A value that the text offers for a slot. From 1 up, it is sure enough for an optional one. */
export type Candidate = {
  slot: Slot;
  value: Json;
  kind: string;
  start: number;
  end: number;
  score: number;
};

/** How well each kind of mention suits each kind of slot, before the words around it are read. */
const SUITS: Partial<Record<SlotKind, Partial<Record<MentionKind, number>>>> = {
  number: { number: 0.6 },
  email: { email: 2, quote: 0.1, name: 0.1 },
  url: { url: 2, code: 0.4, quote: 0.3 },
  date: { date: 1.5, quote: 0.1, number: 0.05 },
  time: { time: 1.5, date: 0.4 },
  id: { code: 0.8, number: 0.5, quote: 0.5, name: 0.2, url: 0.3, email: 0.2 },
  query: { quote: 1.2, message: 1, name: 0.7, code: 0.6, email: 0.6, phrase: 0.4 },
  prose: { message: 1.3, quote: 1.1 },
  name: { name: 0.8, quote: 0.7, code: 0.5, email: 0.5, url: 0.4, phrase: 0.2 },
};

const INTRODUCES = /\b(?:in|for|of|to|from|at|on|about|named|called|by|is)\s+$/i;
const NEGATES =
  /\b(?:no|not|without|never|exclud\w*|disabl\w*|skip|don['’]?t)\b(?:\s+\w+){0,2}\s*$/i;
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

export function candidatesFor(slot: Slot, text: string, mentions: Mention[]): Candidate[] {
  if (slot.kind === "choice") return choiceCandidates(slot, text);
  if (slot.kind === "boolean") return booleanCandidates(slot, text);
  return mentions.flatMap((mention) => {
    const suits = SUITS[slot.kind]?.[mention.kind];
    if (!suits) return [];
    const before = text.slice(Math.max(0, mention.start - 60), mention.start);
    const after = text.slice(mention.end, mention.end + 30);
    const cue = cueFor(slot, before, after);
    const isLoose = mention.kind === "phrase" && slot.kind !== "query";
    if (isLoose && !isIntroduced(slot, before, after)) return [];
    const value = slot.kind === "number" ? Number(mention.value) : mention.value;
    if (slot.kind === "number" && !(slot.isWholeNumber ? Number.isInteger : Number.isFinite)(value))
      return [];
    const bonus = isLoose ? cue / 2 : cue + (resembles(slot, mention) ? 0.5 : 0);
    return [{ ...mention, slot, value, score: suits + bonus }];
  });
}

/** Lower-case words are a value only where the grammar sets them apart: "in oslo", "city oslo". */
function isIntroduced(slot: Slot, before: string, after: string): boolean {
  const follows = slot.nameStems.includes(stemsOf(before).at(-1) ?? "");
  return follows || INTRODUCES.test(before) || /^['’]s\b/.test(after);
}

/** How strongly the words around a value point at the slot: the nearer, the more. */
function cueFor(slot: Slot, before: string, after: string): number {
  const nearby = (words: string[], most: number): number[] =>
    words
      .filter((word) => !isStopWord(word))
      .slice(0, most)
      .map((word, distance) => {
        const stem = stemOf(word);
        const weight = slot.nameStems.includes(stem)
          ? 1
          : slot.descriptionStems.includes(stem)
            ? 0.35
            : 0;
        return weight / (1 + distance);
      });
  const sum = (weights: number[]): number => weights.reduce((total, weight) => total + weight, 0);
  const plays = ROLES.some(
    ([pattern, stems]) =>
      pattern.test(before) && stems.some((stem) => slot.nameStems.includes(stem)),
  );
  const leading = wordsOf(before.split(/[,;?\d]|\. /).at(-1) ?? "").reverse();
  const trailing = wordsOf(
    after.split(/[,;.?\d]|\b(?:and|with|in|for|to|at|from|of)\b/, 1)[0] ?? "",
  );
  return sum(nearby(leading, 3)) + 0.9 * sum(nearby(trailing, 2)) + (plays ? 0.6 : 0);
}

/** `ORD-7` resembles `order_id`, and any name resembles a slot that asks for one. */
function resembles({ nameStems, descriptionStems }: Slot, { kind, value }: Mention): boolean {
  const stems = [...nameStems, ...descriptionStems];
  if (kind === "name") return stems.includes("name");
  const prefix = kind === "code" ? /^[a-z]{2,}/.exec(value.toLowerCase())?.[0] : undefined;
  return prefix !== undefined && stems.some((stem) => stem.startsWith(prefix));
}

/** Where the text has these words in a row, in any inflection. */
function occurrences(text: string, stems: string[]): { start: number; end: number }[] {
  const words = [...text.matchAll(/[\p{L}\p{M}]+|\p{N}+/gu)];
  const textStems = words.map(([word]) => stemOf(word.toLowerCase()));
  return words.flatMap((first, at) => {
    const last = words[at + stems.length - 1];
    const isMatch =
      stems.length > 0 && stems.every((stem, offset) => textStems[at + offset] === stem);
    return isMatch && last ? [{ start: first.index, end: last.index + last[0].length }] : [];
  });
}

function choiceCandidates(slot: Slot, text: string): Candidate[] {
  return slot.choices.flatMap((value) => {
    const stems = stemsOf(String(value));
    const isVague = typeof value !== "string" || wordsOf(value).every(isStopWord);
    return occurrences(text, stems).map(({ start, end }) => {
      const cue = cueFor(slot, text.slice(0, start), text.slice(end));
      // In "from team to enterprise", the first is the value that is being left.
      const isOld =
        /\bfrom (?:the )?$/i.test(text.slice(0, start)) && !slot.nameStems.includes("from");
      const score = (isVague ? 0.5 : 3) + stems.length / 10 + cue - (isOld ? 0.9 : 0);
      return { slot, value, kind: "choice", start, end, score };
    });
  });
}

function booleanCandidates(slot: Slot, text: string): Candidate[] {
  const subject = slot.nameStems.filter(
    (stem) => !/^(?:is|ha|includ|enabl|us|with|onli|show)$/.test(stem),
  );
  return occurrences(text, subject)
    .slice(0, 1)
    .map(({ start, end }) => {
      const isOff =
        NEGATES.test(text.slice(0, start)) ||
        /^\W+(?:(?:set )?to |is )?(?:false|off|disabled)\b/i.test(text.slice(end));
      return { slot, value: !isOff, kind: "boolean", start, end, score: 1.5 };
    });
}
