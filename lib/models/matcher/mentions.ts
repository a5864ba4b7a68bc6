import { isAction } from "@/lib/similarity/synonyms";
import { isStopWord, NUMBER_WORDS, stemsOf } from "@/lib/similarity/words";
import { isExactNumber, parseJson } from "@/lib/utils/json";
import { DATE, isoDate } from "./dates";

export type EntityKind =
  "quote" | "message" | "email" | "url" | "date" | "time" | "number" | "code" | "name" | "phrase";

export type Extent = { start: number; end: number };

/** A part of the question that could be an argument's value. */
export type Entity = Extent & { kind: EntityKind; value: string };

const QUOTE =
  /"([^"\n]+)"|“([^“”\n]+)”|`([^`\n]+)`|(?<![\p{L}\p{N}])['‘]([^'‘’\n]+(?:['’]\p{L}[^'‘’\n]*)*?)['’](?![\p{L}\p{N}])/gu;
const MESSAGE =
  /(?<=\b(?:saying|to say|because|(?:tell|telling|notify|remind|inform|let|email|message)\b[^.?!\n]{1,60}? that)[:,]? )(?:that )?((?!that )[^\s"“'‘`].*?)(?=[.!]?\s*$|,? (?:and )?then )/gim;
const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const NEGATED_CLAUSE = /\b(?:but|and) (?:do not|don['’]t|never|not) [^,.;?!\n]*/gi;
const SCALES = new Map([
  ["k", 1e3],
  ["thousand", 1e3],
  ["million", 1e6],
  ["billion", 1e9],
]);
const CAPITALISED =
  /(?<![\p{L}\p{N}])\p{Lu}[\p{L}\p{M}&-]*(?:(?: (?:of|de|&))? \p{Lu}[\p{L}\p{M}&-]*)*/gu;

const AFTER_SUBJECT =
  /^(?:['’]s\b|\W*$|(?:,| and) [A-Z]| (?:is|has|was|wants|needs|would|says|asked)\b)/;
const AFTER_OBJECT = /^ (?:to|on|from|that|an?|the|about|with|up|down)\b/;

/** In order of priority: text that one pattern matches is hidden from the later ones. */
const PATTERNS: [EntityKind, RegExp, ((match: RegExpExecArray) => string)?][] = [
  ["quote", QUOTE, (match) => match.slice(1).find(Boolean) ?? ""],
  ["message", MESSAGE, (match) => match[1] ?? ""],
  ["url", /\bhttps?:\/\/\S*[^\s.,;:!?)]/g],
  ["email", EMAIL],
  ["date", DATE, (match) => isoDate(match[0])],
  ["time", /\b\d{1,2}(?::\d\d)? ?[ap]m\b|\b\d{1,2}:\d\d\b/gi],
  [
    "number",
    /(?<![\w./-])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?(?:(k| thousand| million| billion)\b|(?=[a-z]{1,3}\b|-[a-z]{3,}\b|(?![\w/]|[.-]\w)))/g,
    numberIn,
  ],
  ["code", /(?<![\w./~-])(?=[\w./~-]*(?:\d|[_/]\w|\w\.\w\w))[\w./~-]*\w/g],
  [
    "number",
    new RegExp(`\\b(?:${NUMBER_WORDS.join("|")})\\b(?!-)`, "g"),
    (match) => String(NUMBER_WORDS.indexOf(match[0])),
  ],
];

/** `known` has the tool's own word stems. Those words name the action, so they are not values. */
export function mentionsIn(text: string, known: Set<string>): Entity[] {
  const mentions: Entity[] = [];
  let rest = text;
  const claim = (kind: EntityKind, value: string, start: number, length: number): void => {
    mentions.push({ kind, value, start, end: start + length });
    rest = rest.slice(0, start) + "\0".repeat(length) + rest.slice(start + length);
  };
  for (const [kind, pattern, read] of PATTERNS) {
    for (const match of rest.matchAll(pattern)) {
      const value = read ? read(match) : match[0];
      const original = text.slice(match.index, match.index + match[0].length);
      claim(kind, value.includes("\0") ? original : value, match.index, original.length);
    }
  }
  const isPlain = (word: string): boolean =>
    stemsOf(word).every((stem) => known.has(stem) || isAction(stem)) ||
    isStopWord(word.toLowerCase());
  for (const match of rest.matchAll(CAPITALISED)) {
    const name = nameIn(match, text, isPlain);
    if (name) claim("name", name, match.index + match[0].length - name.length, name.length);
  }
  const blanked = rest.replace(/[\p{L}\p{M}]+/gu, (word) =>
    isPlain(word) ? "\0".repeat(word.length) : word,
  );
  for (const match of blanked.matchAll(/[\p{L}\p{M}]+(?:[ -][\p{L}\p{M}]+)*/gu)) {
    claim("phrase", match[0], match.index, match[0].length);
  }
  mentions.sort((a, b) => a.start - b.start);
  return joinPlaces(mentions, text);
}

/** Blanks out what is not a request (messages, addresses, "but don't ..."), and keeps all positions. */
export function withoutMessages(text: string): string {
  const blank = (passage: string): string => "\0".repeat(passage.length);
  return text
    .replace(QUOTE, (quote) =>
      quote.includes(" ") && quote.length < text.trim().length ? blank(quote) : quote,
    )
    .replace(MESSAGE, blank)
    .replace(EMAIL, blank)
    .replace(NEGATED_CLAUSE, blank);
}

function numberIn(match: RegExpExecArray): string {
  const digits = match[0].replaceAll(",", "");
  if (isExactNumber(parseJson(digits))) return digits;
  return String(Number.parseFloat(digits) * (SCALES.get(match[1]?.trim() ?? "") ?? 1));
}

/** A sentence's first word is capitalised anyway, and is often its verb: "Move Acme to Oslo". */
function nameIn(match: RegExpExecArray, text: string, isPlain: (word: string) => boolean): string {
  const [first = "", ...others] = match[0].split(" ");
  const rest = others.join(" ").replace(/^(?:I|of|de|&)(?: |$)/, "");
  if (first === "I") return rest;
  if (!/(?:^|[.?!\n])[\s("]*$/.test(text.slice(0, match.index))) return match[0];
  const after = text.slice(match.index + match[0].length);
  if (isPlain(first)) return rest;
  if (AFTER_SUBJECT.test(after)) return match[0];
  return others.length === 0 || AFTER_OBJECT.test(after) ? rest : match[0];
}

/** "Austin, TX" and "Paris, France" are one place; "Oslo, Lima and Rome" are three. */
function joinPlaces(mentions: Entity[], text: string): Entity[] {
  const joined: Entity[] = [];
  for (const mention of mentions) {
    const last = joined.at(-1);
    const follows =
      last?.kind === "name" &&
      mention.kind === "name" &&
      text.slice(last.end, mention.start) === ", ";
    const listGoesOn = /^(?:,|,? and|,? or) \p{Lu}/u.test(text.slice(mention.end));
    const isStateCode = /^[A-Z]{2}$/.test(mention.value) && (last?.value.length ?? 0) > 2;
    if (follows && !last.value.includes(",") && (!listGoesOn || isStateCode)) {
      last.value += `, ${mention.value}`;
      last.end = mention.end;
    } else {
      joined.push(mention);
    }
  }
  return joined;
}
