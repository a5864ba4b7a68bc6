// The parts of a string that a framework may send as one text.
import { type Character, COMPUTED, indentAt, type Literal, textOf } from "./literal";

export type Region = {
  literal: Literal;
  characters: Character[];
  /** The index of its first character in the string. */
  offset: number;
  /** The indentation that the framework takes off each line, if the text itself does not show it. */
  margin: string;
  /** Set for an entry under `Args:`. */
  parameter?: string;
  /** Whether `{name}` or `%s` in it is taken to be filled in later. */
  isTemplate?: boolean;
};

const TITLES =
  "Args|Arguments|Keyword Arg(?:ument)?s|Param(?:eter)?s|Attributes|Returns?|Yields|Raises|Examples?|Notes?";
/** The start of a docstring's section, in the styles of Google, NumPy and Sphinx. */
const SECTION = new RegExp(
  `^[ \\t]*(?:(?:${TITLES}):[ \\t]*$|(?:${TITLES})\\n[ \\t]*---|:(?:param|type|returns?|rtype|raises)\\b)`,
  "gm",
);
const ENTRY = new RegExp(
  `^([ \\t]*)(?!(?:${TITLES}):)(?::param (?:[^:\\n]+ )?(\\w+):|(\\w+)(?: ?\\(.*?\\))?:|(\\w+) : .*)` +
    "(.*(?:\\n\\s*?^\\1[ \\t]+\\S.*)*)",
  "gm",
);
/** As in Python's `format`, Jinja, Mustache, a shell and `printf`. */
const PLACEHOLDER = /\{\{[\w .|-]+\}\}|\$?\{[\w.:!]*\}|%(?:\(\w+\))?[sdvq]/g;

function docstringRegions(whole: Region, text: string): Region[] {
  const part = (start: number, end?: number): Region => ({
    ...whole,
    characters: whole.characters.slice(start, end),
    offset: start,
  });
  const firstSection = text.search(SECTION);
  const entries = [...text.matchAll(ENTRY)]
    .filter(({ index }) => firstSection >= 0 && index >= firstSection)
    .map(({ 0: entry, 1: indent, 2: sphinx, 3: google, 4: numpy, 5: body = "", index }) => ({
      ...part(index + entry.length - body.length, index + entry.length),
      margin: `${indent}    `,
      parameter: sphinx ?? google ?? numpy,
    }));
  const ends = [firstSection, text.search(/(?<=\S)[ \t]*\n\s*\n/)].filter((end) => end > 0);
  return [whole, ...ends.map((end) => part(0, end)), ...entries];
}

function asTemplate(region: Region): Region[] {
  const text = region.characters.map((character) => character.text || COMPUTED).join("");
  const masked = text.replace(PLACEHOLDER, (found) => COMPUTED.repeat(found.length));
  if (masked === text) return [];
  const characters = region.characters.map((character, at) =>
    masked[at] === text[at] ? character : { ...character, text: COMPUTED },
  );
  return [{ ...region, characters, isTemplate: true }];
}

export function regionsOf(source: string, literal: Literal): Region[] {
  const { characters, docstringIndent, start } = literal;
  const text = textOf(characters);
  const isDedented = /(?:dedent|cleandoc|stripIndent|\.Doc)\(?\s*$/.test(
    source.slice(Math.max(0, start - 60), start),
  );
  const margin = docstringIndent ?? (isDedented ? indentAt(text, text.search(/\S/)) : "");
  const whole = { literal, characters, offset: 0, margin };
  return docstringIndent === undefined
    ? [whole, ...asTemplate(whole)]
    : docstringRegions(whole, text);
}

/** A docstring's sections and parameters. An edit that changes them would change other texts too. */
export function outlineOf(source: string, literal: Literal): string {
  if (literal.docstringIndent === undefined) return "";
  const parameters = regionsOf(source, literal).flatMap(({ parameter }) => parameter ?? []);
  return [...(literal.value.match(SECTION) ?? []), ...parameters].join();
}

export function hasSections(text: string): boolean {
  return text.search(SECTION) >= 0;
}
