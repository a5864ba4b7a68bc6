// The strings of files that hold data or plain text.
import { parseAllDocuments, type Scalar, visit } from "yaml";
import {
  type Character,
  type FileLiterals,
  type FileRange,
  indentAt,
  type Literal,
  literalOf,
  readCharacters,
  readQuoted,
  writeAsItIs,
} from "./literal";

function readScalar(source: string, range: FileRange, type: Scalar["type"]): Character[] {
  const { start, end } = range;
  if (type === "QUOTE_DOUBLE") return readQuoted(source, range, '"');
  if (type === "QUOTE_SINGLE") {
    const write = (text: string): string => text.replaceAll("'", "''");
    const escapes = { pattern: /''/, read: () => "'" };
    return readCharacters(source, { start: start + 1, end: end - 1 }, { ...range, write }, escapes);
  }
  if (type === "PLAIN") return readCharacters(source, range, { ...range, write: writeAsItIs });
  const afterHeader = start + (/^.*\s*/.exec(source.slice(start, end))?.[0].length ?? 0);
  // A folded scalar reads one line break as a space, so it needs one more.
  const lineEnd = (type === "BLOCK_FOLDED" ? "\n" : "") + indentAt(source, afterHeader);
  const write = (text: string): string => text.replace(/\n+/g, (breaks) => breaks + lineEnd);
  return readCharacters(source, { start: afterHeader, end }, { ...range, write });
}

export function readYaml(source: string): FileLiterals {
  const literals: Literal[] = [];
  // Version 1.1, which Python reads, takes more plain words as numbers and booleans.
  const documents = parseAllDocuments(source, { version: "1.1", logLevel: "silent" });
  for (const document of documents) {
    visit(document, {
      Scalar(_key, { value, range: written, type }) {
        if (typeof value !== "string" || !written) return;
        const [start, end] = written;
        const range = { start, end: start + source.slice(start, end).trimEnd().length };
        literals.push({ ...literalOf(range, readScalar(source, range, type)), value });
      },
    });
  }
  return { literals, errors: documents.flatMap(({ errors }) => errors).length };
}

const JSON_TOKENS = /\/\/.*|\/\*[\s\S]*?\*\/|(")(?:\\.|[^"\\\n])*"/g;
const TOML_TOKENS =
  /#.*|(""")(?:\\[\s\S]|[^\\])*?"{3,5}|(''')[\s\S]*?'{3,5}|(")(?:\\.|[^"\\\n])*"|(')[^'\n]*'/g;

/** `tokens` matches comments and strings, and captures the opening quotes of a string. */
function readTokens(source: string, tokens: RegExp): FileLiterals {
  const literals = [...source.matchAll(tokens)].flatMap((found) => {
    const quote = found.slice(1).find(Boolean);
    const range = { start: found.index, end: found.index + found[0].length };
    return quote ? literalOf(range, readQuoted(source, range, quote, quote.startsWith("'"))) : [];
  });
  return { literals, errors: source.replace(tokens, "").match(/["']/g)?.length ?? 0 };
}

export function readJson(source: string): FileLiterals {
  return readTokens(source, JSON_TOKENS);
}

export function readToml(source: string): FileLiterals {
  return readTokens(source, TOML_TOKENS);
}

/** The whole file after its front matter is one text. */
export function readPlainText(source: string): FileLiterals {
  const frontMatter = /^\uFEFF?(?:---\r?\n[\s\S]*?\n---\r?\n)?/.exec(source)?.[0] ?? "";
  const range = { start: frontMatter.length, end: source.length };
  const characters = readCharacters(source, range, { ...range, write: writeAsItIs });
  return { literals: [{ ...literalOf(range, characters), canRequote: false }], errors: 0 };
}
