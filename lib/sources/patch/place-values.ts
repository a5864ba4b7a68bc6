import { type Change, diffWordsWithSpace } from "diff";
import type { Value } from "./text-parts";

/** How many characters on each side tell one occurrence of a value from another. */
const CONTEXT = 40;
/** A value of this length is unlikely to appear in a sentence by chance. */
const DISTINCTIVE_LENGTH = 8;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** An interpolated value, and its position in the new text. */
export type Placed = { value: Value; start: number; end: number };
/** A range of the old text, and the text that replaces it. */
export type Hunk = { start: number; end: number; text: string };

export function hunksOf(was: string, text: string, offset = 0): Hunk[] {
  return hunksFrom(diffWordsWithSpace(was, text), offset);
}

export function hunksFrom(changes: Change[], offset = 0): Hunk[] {
  const hunks: Hunk[] = [];
  let at = offset;
  for (const { added, removed, value } of changes) {
    const end = added ? at : at + value.length;
    const last = hunks.at(-1);
    const inserted = added ? value : "";
    if (!added && !removed) at = end;
    else if (last?.end === at) Object.assign(last, { end, text: last.text + inserted });
    else hunks.push({ start: at, end, text: inserted });
    at = end;
  }
  return hunks;
}

function isInsideWord(text: string, at: number): boolean {
  return WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
}

/** Where a value's text occurs. Matches inside a word count only if it was inside a word before. */
function occurrences({ start, end }: Value, was: string, text: string): number[] {
  const shown = was.slice(start, end);
  const found: number[] = [];
  for (let at = 0; at <= text.length - shown.length; at++) {
    const fits =
      text.startsWith(shown, at) &&
      (isInsideWord(was, start) || !isInsideWord(text, at)) &&
      (isInsideWord(was, end) || !isInsideWord(text, at + shown.length));
    if (fits) found.push(at);
  }
  return found;
}

/** How many characters around an occurrence are the same as around the value in the old text. */
function sharedContext({ start, end }: Value, was: string, text: string, at: number): number {
  let [before, after] = [0, 0];
  while (before < CONTEXT && was[start - before - 1] === text[at - before - 1]) before++;
  while (after < CONTEXT && was[end + after] === text[at + end - start + after]) after++;
  return before + after;
}

/** Finds each value in the new text. Those that the edit has changed or deleted are `missing`. */
export function placeValues(
  values: Value[],
  was: string,
  text: string,
): { placed: Placed[]; missing: Value[] } {
  const placed: Placed[] = [];
  const missing: Value[] = [];
  for (const value of values.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const length = value.end - value.start;
    const [before, now] = [occurrences(value, was, was), occurrences(value, was, text)];
    // If one of several equal words was deleted, the remaining one may not be the value.
    const leastContext = length > 0 && now.length < before.length ? DISTINCTIVE_LENGTH : 0;
    const free = now
      .filter((at) => !placed.some(({ start, end }) => at < end && start < at + length))
      .map((at) => ({ at, context: sharedContext(value, was, text, at) }))
      .filter(({ context }) => context >= leastContext)
      .sort((a, b) => b.context - a.context);
    const isRepeated = length >= DISTINCTIVE_LENGTH && before.length === 1;
    for (const { at } of isRepeated ? free : free.slice(0, 1)) {
      placed.push({ value, start: at, end: at + length });
    }
    if (free.length === 0) missing.push(value);
  }
  return { placed: placed.sort((a, b) => a.start - b.start || a.end - b.end), missing };
}

/** Whether the edit removed the value without replacing it with other words. */
export function isDeleted({ start, end }: Value, was: string, text: string): boolean {
  return hunksOf(was, text).some(
    (hunk) => hunk.start <= start && end <= hunk.end && !WORD_CHARACTER.test(hunk.text),
  );
}
