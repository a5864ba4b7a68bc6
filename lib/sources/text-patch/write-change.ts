// Writes the edited words into the string that was found, and reads the file again to check them.
import { diffArrays } from "diff";
import type { SourceFile } from "@/lib/domain/source";
import type { TextChange } from "../patch/change-text";
import { type Hunk, hunksFrom } from "../patch/place-values";
import { withoutSpace } from "./align";
import { type Match, readerOf } from "./find-text";
import { type Character, COMPUTED, doubleQuoted, type Literal, textOf } from "./literal";
import { outlineOf, type Region } from "./regions";

/** White space is one token however it is wrapped, so that no hunk starts or ends inside it. */
function changedWords({ was, text }: TextChange): Hunk[] {
  const tokensOf = (whole: string): string[] => whole.match(/\s+|[\p{L}\p{N}_]+|./gsu) ?? [];
  const changes = diffArrays(tokensOf(was), tokensOf(text));
  return hunksFrom(changes.map((change) => ({ ...change, value: change.value.join("") })));
}

export function applyHunks(text: string, hunks: Hunk[]): string {
  const sorted = hunks.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const pieces = sorted.map((hunk, at) => text.slice(sorted[at - 1]?.end, hunk.start) + hunk.text);
  return pieces.join("") + text.slice(sorted.at(-1)?.end);
}

export function withLineEnds({ text: source }: SourceFile, text: string): string {
  return source.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

/** The index after a character. After a computed value, it is after the values that follow it too. */
function endOf(characters: Character[], index: number): number {
  if (characters[index]?.text !== COMPUTED) return index < 0 ? index : index + 1;
  const next = characters.findIndex(
    ({ text }, at) => at > index && text.trim() && text !== COMPUTED,
  );
  return (
    characters.findLastIndex(({ text }, at) => text === COMPUTED && (next < 0 || at < next)) + 1
  );
}

/** The edit as ranges of the region's characters. Undefined if it changes text that is not written there. */
export function hunksIn({ indexes, region }: Match, change: TextChange): Hunk[] | undefined {
  const { was } = change;
  const hunks = changedWords(change).map(({ start, end, text }) => {
    const [first = 0, last = 0] = [start, end].map((at) => withoutSpace(was.slice(0, at)).length);
    const isVisible = (at: number): boolean => /\S/.test(was.charAt(at));
    const before = (at: number): number => indexes[at] ?? -1;
    const after = (at: number): number => endOf(region.characters, before(at - 1));
    const followsWord = start < end ? !isVisible(start) : isVisible(start - 1) && after(first) >= 0;
    const from = followsWord ? after(first) : before(first);
    const to = start === end ? from : isVisible(end - 1) ? after(last) : before(last);
    const isInsideValue = from >= 0 && before(first - 1) === before(first);
    const isWritten =
      from >= 0 &&
      to >= from &&
      !isInsideValue &&
      !textOf(region.characters.slice(from, to)).includes(COMPUTED);
    return isWritten ? { start: from, end: to, text } : undefined;
  });
  return hunks.every((hunk) => hunk !== undefined) ? hunks : undefined;
}

/** The indentation that was taken off the lines on their way to the wire. */
function marginOf({ region, indexes }: Match, was: string): string {
  // In YAML, the fragment adds the indentation.
  if (region.literal.value !== textOf(region.literal.characters)) return "";
  for (const { 1: sentIndent = "", index } of was.matchAll(/\n([ \t]*)(?=\S)/g)) {
    const at = indexes[withoutSpace(was.slice(0, index)).length] ?? -1;
    const indent = /\n([ \t]*)$/.exec(textOf(region.characters.slice(0, Math.max(at, 0))))?.[1];
    if (indent?.endsWith(sentIndent)) return indent.slice(0, indent.length - sentIndent.length);
  }
  return region.margin;
}

/** One hunk of characters as hunks of the file, one for each fragment that it touches. */
function inFragments(source: string, characters: Character[], hunk: Hunk): Hunk[] {
  const covered = characters.slice(hunk.start, hunk.end).filter(({ fragment }) => fragment);
  if (covered.length === 0) {
    const [previous, next] = [characters[hunk.start - 1], characters[hunk.end]];
    const isAfter = previous?.fragment && (/\S/.test(previous.text) || !next?.fragment);
    const beside = isAfter
      ? { ...previous, start: previous.end }
      : next && { ...next, end: next.start };
    if (beside) covered.push(beside);
  }
  return [...new Set(covered.map(({ fragment }) => fragment))].flatMap((fragment, at) => {
    const own = covered.filter((character) => character.fragment === fragment);
    const [start = 0, end = 0] = [own[0]?.start, own.at(-1)?.end];
    if (!fragment) return [];
    const text = at === 0 ? fragment.write(hunk.text, source.charAt(end)) : "";
    // A piece of a concatenation that is left empty goes with its quotes.
    const earlier = characters.findLast(
      (one) => one.fragment && one.end <= fragment.start,
    )?.fragment;
    const isEmptied =
      text === "" &&
      earlier &&
      /^[\s+,]+\w?(["'`])\1$/.test(
        source.slice(earlier.end, start) + source.slice(end, fragment.end),
      );
    return isEmptied ? { start: earlier.end, end: fragment.end, text } : { start, end, text };
  });
}

/** The text of the whole string, with the hunks written into this region of it. */
function editedValue({ literal, offset }: Region, hunks: Hunk[]): string {
  const texts = literal.characters.map(({ text }) => text);
  for (const { start, end, text } of hunks.toReversed())
    texts.splice(offset + start, end - start, text);
  return texts.join("");
}

/** Takes in a quote before the hunk, which may need an escape because of what now follows it. */
function withQuoteBefore(characters: Character[], hunk: Hunk): Hunk {
  const text = characters[hunk.start - 1]?.text ?? "";
  return /["']/.test(text) ? { ...hunk, start: hunk.start - 1, text: text + hunk.text } : hunk;
}

/** The string as it is in the patched source, if the file still parses and no other string changed. */
function readAgain({ file, region }: Match, source: string): Literal | undefined {
  const after = readerOf(file.path)?.(source);
  if (after?.errors !== file.errors || after.literals.length !== file.literals.length)
    return undefined;
  const index = file.literals.indexOf(region.literal);
  const areOthersSame = after.literals.every(
    ({ value }, at) => at === index || value === file.literals[at]?.value,
  );
  return areOthersSame ? after.literals[index] : undefined;
}

/** The hunks of the file. Undefined if the new text cannot be written without changing something else. */
export function writeChange(
  match: Match,
  hunks: Hunk[],
  change: TextChange,
  mayChangeSections: boolean,
): Hunk[] | undefined {
  const { file, region } = match;
  const { literal, characters } = region;
  // What fills in the template later would read these marks as its own.
  if (region.isTemplate && hunks.some(({ text }) => /[{}%$]/.test(text))) return undefined;
  const margin = marginOf(match, change.was);
  const indent = (text: string): string => text.replace(/\n(?!\n)/g, `\n${margin}`);
  const indented = hunks.map((hunk) => ({ ...hunk, text: indent(hunk.text) }));
  const wanted = editedValue(region, indented);
  // If the string held the old text with the very same white space, it must hold the new text so too.
  const isExact = literal.value.includes(indent(change.was));
  const exactly = isExact ? indent(change.text) : "";

  function isRight(attempt: Hunk[]): boolean {
    const source = applyHunks(file.text, attempt);
    const after = readAgain(match, source);
    return (
      after?.value.includes(exactly) === true &&
      withoutSpace(after.value) === withoutSpace(wanted) &&
      (mayChangeSections || outlineOf(source, after) === outlineOf(file.text, literal))
    );
  }

  const inPlace = indented
    .flatMap((hunk) => inFragments(file.text, characters, withQuoteBefore(characters, hunk)))
    .map((hunk) => ({ ...hunk, text: withLineEnds(file, hunk.text) }));
  const value = isExact ? literal.value.replace(indent(change.was), () => exactly) : wanted;
  const requoted = [{ start: literal.start, end: literal.end, text: doubleQuoted(value) }];
  return (literal.canRequote ? [inPlace, requoted] : [inPlace]).find(isRight);
}
