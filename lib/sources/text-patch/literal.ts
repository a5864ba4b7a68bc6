// A string in a source file, as the characters that it stands for and where each one is written.
import { stringifyJson } from "@/lib/utils/json";

export type FileRange = { start: number; end: number };

/** One quoted piece of a string expression, with its quotes. */
export type Fragment = FileRange & {
  /** Writes text so that it stays text here. `next` is the character that follows in the file. */
  write: (text: string, next: string) => string;
};

/** One UTF-16 unit. Without a fragment, such as the separator of a `join`, it cannot be edited. */
export type Character = FileRange & { text: string; fragment?: Fragment };

/** A whole string expression, which may be concatenated from several fragments. */
export type Literal = FileRange & {
  characters: Character[];
  /** The text as the language reads it. In YAML its white space differs from the characters'. */
  value: string;
  /** Whether a JSON string can stand in its place, for text that its own quotes cannot hold. */
  canRequote: boolean;
  /** Set for a Python docstring: the indentation of its first line. */
  docstringIndent?: string;
};

/** `errors` counts syntax errors. A patch must leave that number as it is. */
export type FileLiterals = { literals: Literal[]; errors: number };

/** Stands for a value that the code computes. No text file contains this character. */
export const COMPUTED = "\0";

export function computed(range: FileRange, fragment?: Fragment): Character {
  return { start: range.start, end: range.end, text: COMPUTED, fragment };
}

export function textOf(characters: Character[]): string {
  return characters.map(({ text }) => text).join("");
}

export function literalOf({ start, end }: FileRange, characters: Character[]): Literal {
  const value = textOf(characters);
  return { start, end, characters, value, canRequote: !value.includes(COMPUTED) };
}

/** The separator of a `join`, which is written once for all the places where it appears. */
export function separatorAt(start: number, separator: string): Character[] {
  return separator.split("").map((text) => ({ start, end: start, text }));
}

/** The sequences that stand for other text, and what each one stands for. */
export type Escapes = { pattern: RegExp; read: (sequence: string) => string };

const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v" };

export const BACKSLASH_ESCAPES: Escapes = {
  pattern: /\\(?:x[\da-fA-F]{2}|u\{[\da-fA-F]{1,5}\}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|\r\n|[\s\S])/,
  read(sequence) {
    if (sequence.endsWith("\n")) return "";
    if (sequence.length === 2) return CONTROLS[sequence.charAt(1)] ?? sequence.charAt(1);
    return String.fromCodePoint(Number.parseInt(sequence.slice(2).replace("{", ""), 16));
  },
};

/** The characters in a range of the file. A CRLF counts as one line break. */
export function readCharacters(
  source: string,
  range: FileRange,
  fragment: Fragment,
  escapes?: Escapes,
): Character[] {
  const pattern = new RegExp(`(${escapes?.pattern.source ?? "(?!)"})|\\r\\n|[^]`, "g");
  const characters: Character[] = [];
  for (const found of source.slice(range.start, range.end).matchAll(pattern)) {
    const start = range.start + found.index;
    const read = escapes && found[1] ? escapes.read(found[1]) : found[0].slice(-1);
    for (const text of read.split(""))
      characters.push({ text, start, end: start + found[0].length, fragment });
  }
  return characters;
}

/** A string in double quotes, which every language here reads as JSON does. */
export function doubleQuoted(text: string): string {
  return stringifyJson(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Escapes text for a string in these quotes. Between triple quotes and backticks, line breaks and tabs stay. */
export function backslashWriter(quote: string): Fragment["write"] {
  const isMultiline = quote.length === 3 || quote === "`";
  const unescaped: Record<string, string> = {
    '\\"': '"',
    ...(isMultiline && { "\\n": "\n", "\\t": "\t" }),
  };
  return (text, next) =>
    doubleQuoted(text)
      .slice(1, -1)
      .replace(/\\./g, (pair) => unescaped[pair] ?? pair)
      .replace(/["'`$]/g, (mark, at: number, all: string) => {
        const following = all[at + 1] ?? next;
        const isSpecial =
          mark === "$"
            ? quote === "`" && following === "{"
            : mark === quote[0] && (quote.length === 1 || following === mark);
        return isSpecial ? `\\${mark}` : mark;
      });
}

/** For a place that has no escapes. Text that does not fit there is caught when the file is read again. */
export const writeAsItIs: Fragment["write"] = (text) => text;

/** The characters between the quotes of a string. */
export function readQuoted(
  source: string,
  { start, end }: FileRange,
  quote: string,
  isRaw = false,
): Character[] {
  const inside = { start: start + quote.length, end: end - quote.length };
  const fragment = { start, end, write: isRaw ? writeAsItIs : backslashWriter(quote) };
  return readCharacters(source, inside, fragment, isRaw ? undefined : BACKSLASH_ESCAPES);
}

/** The indentation of the line that holds this offset. */
export function indentAt(source: string, offset: number): string {
  const pattern = /[ \t]*/y;
  pattern.lastIndex = source.lastIndexOf("\n", offset) + 1;
  return pattern.exec(source)?.[0] ?? "";
}
