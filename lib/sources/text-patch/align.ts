// Matches a text from the wire with a string in the code. White space is ignored, because
// frameworks dedent, trim and join lines.
import { memoized } from "@/lib/utils/collections";
import { type Character, COMPUTED } from "./literal";

/** Shorter text may be part of a longer one by chance. */
const DISTINCTIVE_LENGTH = 24;

/** How much of the sent text the string accounts for, from the best fit to the worst. */
export const FITS = ["whole", "with-values", "part"] as const;

export type Alignment = {
  fit: (typeof FITS)[number];
  /** For each sent character that is not white space, its index in the string. -1 if it has none. */
  indexes: number[];
};

export function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Where each run starts in the text, or -1 if that is not certain. The first and last are at its ends. */
function placeRuns(runs: string[], text: string): number[] | undefined {
  const last = runs.length - 1;
  const [earliest, latest] = [[] as number[], [] as number[]];
  let at = 0;
  for (const [index, run] of runs.entries()) {
    const start =
      index === 0 ? 0 : index === last ? text.length - run.length : text.indexOf(run, at);
    if (start < at || !text.startsWith(run, start)) return undefined;
    earliest.push(start);
    at = start + run.length;
  }
  if (at !== text.length) return undefined;
  for (const [index, run] of [...runs.entries()].reverse()) {
    at = index === 0 ? 0 : text.lastIndexOf(run, at - run.length);
    latest[index] = at;
  }
  return earliest.map((start, index) => (start === latest[index] ? start : -1));
}

/** The indexes of the characters that are not white space, and their text between the computed values. */
const visibleText = memoized((characters: Character[]) => {
  const visible: number[] = [];
  for (const [index, { text }] of characters.entries()) {
    // Values with no text between them cannot be told apart, so they count as one.
    const continuesValue = text === COMPUTED && characters[visible.at(-1) ?? -1]?.text === COMPUTED;
    if (text.trim() && !continuesValue) visible.push(index);
  }
  const runs = visible
    .map((index) => characters[index]?.text)
    .join("")
    .split(COMPUTED);
  return { visible, runs, length: runs.join("").length };
});

/** `sent` has no white space. */
export function align(characters: Character[], sent: string): Alignment | undefined {
  const { visible, runs, length } = visibleText(characters);
  const isDistinctive = length >= DISTINCTIVE_LENGTH;
  if (!isDistinctive && 2 * length < sent.length) return undefined;
  const asWhole = placeRuns(runs, sent);
  const starts =
    asWhole ?? (isDistinctive ? placeRuns(["", ...runs, ""], sent)?.slice(1, -1) : undefined);
  if (!starts) return undefined;

  const indexes: number[] = new Array(sent.length).fill(-1);
  let offset = 0;
  for (const [at, run] of runs.entries()) {
    const [start = -1, nextStart = -1] = [starts[at], starts[at + 1]];
    // The computed value after the run takes all the text up to the next run.
    const end = start < 0 ? start : Math.max(nextStart, start + run.length);
    for (let index = start; index < end; index++)
      indexes[index] = visible[offset + Math.min(index - start, run.length)] ?? -1;
    offset += run.length + 1;
  }
  return { fit: !asWhole ? "part" : runs.length > 1 ? "with-values" : "whole", indexes };
}
