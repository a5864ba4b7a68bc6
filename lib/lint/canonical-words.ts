import { wordSet } from "./vocabulary";

// Stricter than the synonyms that ranking uses: the words of a line can replace each other in a name.
const ACTIONS = [
  "get fetch retrieve obtain read load lookup show view display grab",
  "search find query locate",
  "list enumerate",
  "create add make insert new",
  "delete remove destroy erase del rm",
  "update edit modify change alter amend",
  "send dispatch transmit",
  "run execute exec invoke",
  "start begin launch",
  "stop halt terminate",
  "cancel abort",
  "calculate compute calc",
  "validate verify check",
  "save store persist",
  "book reserve",
  "buy purchase",
];
const NOUNS = [
  "booking reservation",
  "customer client",
  "email mail",
  "message msg",
  "image picture photo img",
  "folder directory dir",
  "document doc",
  "repository repo",
  "organization organisation org",
  "configuration config setting",
  "statistic stat",
  "database db",
  "info information detail data",
];

/** Maps each word of a line to the line's first. */
export function synonymMap(lines: string[]): Map<string, string> {
  return new Map(
    lines.flatMap((line) => line.split(" ").map((word, _, [first = word]) => [word, first])),
  );
}

const CANONICAL_WORDS = synonymMap([...ACTIONS, ...NOUNS]);

const VERBS = wordSet(`
  ${ACTIONS.join(" ")} set write generate open close end clear reset enable disable upload download
  import export approve reject move copy merge submit post put patch assign archive restore pause
  resume summarize analyze convert count mark
`);

/** The same word for all its synonyms. */
export function canonicalWord(word: string): string {
  return CANONICAL_WORDS.get(word) ?? word;
}

export function isVerb(word: string): boolean {
  return VERBS.has(word);
}

export function isReadVerb(word: string): boolean {
  return ["get", "search", "list"].includes(canonicalWord(word));
}
