// Finds the strings in a folder's files that can have produced a text from the wire.
import type { SourceFile } from "@/lib/domain/source";
import { memoized } from "@/lib/utils/collections";
import { type Alignment, align, FITS, withoutSpace } from "./align";
import type { FileLiterals, Literal } from "./literal";
import { readJson, readPlainText, readToml, readYaml } from "./read-data";
import { readGo } from "./read-go";
import { readPython } from "./read-python";
import { readTypeScript } from "./read-typescript";
import { type Region, regionsOf } from "./regions";

type Reader = (source: string) => FileLiterals;

const READERS: [RegExp, Reader][] = [
  [/\.py$/i, readPython],
  [/\.[cm]?[jt]sx?$/i, readTypeScript],
  [/\.go$/i, readGo],
  [/\.ya?ml$/i, readYaml],
  [/\.jsonc?$/i, readJson],
  [/\.toml$/i, readToml],
  [/\.(mdx?|markdown|txt|prompty?|j2|jinja2?|tmpl|hbs)$/i, readPlainText],
];

export function readerOf(path: string): Reader | undefined {
  return READERS.find(([pattern]) => pattern.test(path))?.[1];
}

type ParsedFile = SourceFile & FileLiterals & { regions: Region[] };
export type Match = Alignment & { file: ParsedFile; region: Region };

/** A text from the wire. `parameter` is the name of the parameter that it describes, if any. */
export type SentText = { text: string; parameter?: string };

const parseFile = memoized((file: SourceFile): ParsedFile => {
  const found = readerOf(file.path)?.(file.text) ?? { literals: [], errors: 0 };
  const regions = found.literals.flatMap((literal) => regionsOf(file.text, literal));
  return { ...file, ...found, regions };
});

/** What can stand between two words of a text in a file: punctuation, escapes and string prefixes. */
const BETWEEN_WORDS = `(?:\\\\[nrt]|\\\\u\\w{4}|\\\\x\\w\\w|[fr]["']|[^a-zA-Z0-9]){1,200}`;
const PHRASE_LETTERS = 16;
const MOST_PHRASES = 60;

/** Matches any short phrase of the text. Only files that hold one are worth parsing. */
function phrasePattern(text: string): RegExp {
  const words: string[] = text.match(/[a-zA-Z0-9]+/g) ?? [];
  const letters = Math.min(PHRASE_LETTERS, words.join("").length / 3);
  const step = Math.ceil(words.length / MOST_PHRASES);
  const phrases = words.flatMap((_, start) => {
    if (start % step > 0) return [];
    const phrase: string[] = [];
    for (const word of words.slice(start, start + PHRASE_LETTERS))
      if (phrase.join("").length < letters) phrase.push(word);
    return phrase.join("").length < letters ? [] : phrase.join(BETWEEN_WORDS);
  });
  return new RegExp(phrases.join("|"));
}

/** The text in front of a string, back to the end of the line before. */
export function textBefore(source: string, { start }: Literal): string {
  return /(?:.*\n)?.*$/.exec(source.slice(Math.max(0, start - 200), start))?.[0] ?? "";
}

/** A word or two may as well be a key, a name or a label, so the code must say what it is. */
function mayDescribe(source: string, literal: Literal, text: string): boolean {
  const before = textBefore(source, literal);
  // A list of edits quotes the old text.
  if (/"was":\s*$/.test(before)) return false;
  if (/\s.*\s|.{20}/s.test(text.trim()) || literal.docstringIndent !== undefined) return true;
  return /(desc|doc|help|prompt|system|instruction|jsonschema)\w*\W*$|Annotated\[[^\n]*$/i.test(
    before,
  );
}

/** The places that can have produced the text or a part of it, the best fit first. */
export function findText(files: SourceFile[], { text, parameter }: SentText): Match[] {
  const [sent, pattern] = [withoutSpace(text), phrasePattern(text)];
  const matches = files
    .filter((file) => pattern.test(file.text))
    .map(parseFile)
    .flatMap((file) =>
      file.regions.flatMap((region) => {
        if (region.parameter !== undefined && region.parameter !== parameter) return [];
        const alignment = align(region.characters, sent);
        return alignment && mayDescribe(file.text, region.literal, text)
          ? { ...alignment, file, region }
          : [];
      }),
    );
  return matches.sort((a, b) => FITS.indexOf(a.fit) - FITS.indexOf(b.fit));
}

export function placeAt({ path, text }: SourceFile, offset: number): string {
  return `${path}:${text.slice(0, offset).split("\n").length}`;
}

export function placeOf({ file, region }: Match): string {
  return placeAt(file, region.characters.find(({ text }) => text.trim())?.start ?? 0);
}
