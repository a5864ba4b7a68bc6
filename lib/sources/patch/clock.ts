// A description may hold the current time. To compare two loads of such code, both get the same time.
import type * as t from "@babel/types";
import MagicString from "magic-string";
import type { Source, SourceFile } from "@/lib/domain/source";
import { isDocument } from "@/lib/sandbox/is-document";
import { firstNameOf, isCall, lastNameOf, rangeOf, walk } from "@/lib/sandbox/program/syntax";
import type { TextChange } from "./change-text";
import { programOf } from "./code";

/** A year, month, day, hour, minute and second later, so that every part of a date differs. */
export const LATER_MS = ((397 * 24 + 1) * 60 + 1) * 60_000 + 1_001;

/** A date or a time counts as one word. */
const WORD = /(\w+(?:[-:./+]\w+)*)/;

function fixedReading(node: t.Node, time: number): string | undefined {
  if (!isCall(node) || node.arguments.length > 0) return undefined;
  const name = `${firstNameOf(node.callee)}.${lastNameOf(node.callee)}`;
  if (name === "Date.now" || name === "performance.now") return `Number(${time})`;
  if (name !== "Date.Date") return undefined;
  return node.type === "NewExpression" ? `new Date(${time})` : `String(new Date(${time}))`;
}

function fileAt(file: SourceFile, time: number): SourceFile {
  const program = !isDocument(file) && /\b(Date|performance)\b/.test(file.text) && programOf(file);
  if (!program) return file;
  const text = new MagicString(file.text);
  walk(program, (node) => {
    const reading = fixedReading(node, time);
    if (reading) text.overwrite(rangeOf(node).start, rangeOf(node).end, reading);
  });
  return { ...file, text: text.toString() };
}

/** A copy of the source, for checks only, in which every reading of the clock gives `time`. */
export function withClockAt(source: Source, time: number): Source {
  return { ...source, files: source.files.map((file) => fileAt(file, time)) };
}

/**
 * Updates the dates and times in an edit that was made earlier. `now` and `later` are the
 * description at two times. If anything else in it has changed, the edit is returned as it is.
 */
export function atCurrentTime(change: TextChange, now: string, later: string): TextChange {
  const [old = [], current = [], next = [], words = []] = [change.was, now, later, change.text].map(
    (text) => text.split(WORD),
  );
  const isSameText =
    old.length === current.length &&
    next.length === current.length &&
    old.every((word, at) => word === current[at] || next[at] !== current[at]);
  if (!isSameText) return change;
  const shapeOf = (word = ""): string => word.replace(/\d/g, "0");
  const updated = [...words];
  for (const [at, word] of old.entries()) {
    const isTimeOfDay = word.includes(":") && next[at] !== current[at];
    if (word === current[at] && !isTimeOfDay) continue;
    // The new text may come from a third load of the code, and so contain a third time.
    const isStale = (other: string): boolean =>
      words.includes(word)
        ? other === word
        : !old.includes(other) && shapeOf(other) === shapeOf(word);
    for (const [index, other] of words.entries()) {
      if (isStale(other)) updated[index] = current[at] ?? other;
    }
  }
  return { was: now, text: updated.join("") };
}
