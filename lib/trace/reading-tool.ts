import { wordsOf } from "@/lib/similarity/words";

const READING = new Set(
  `browse calculate check compute count describe download fetch find get grep inspect list load look
  lookup query read retrieve search show think view`.split(/\s+/),
);

/** Guesses from a tool's name whether it only reads. */
export function isNameOfReadingTool(name: string): boolean {
  return wordsOf(name).some((word) => READING.has(word));
}
