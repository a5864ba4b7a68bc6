import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/go";
import {
  BACKSLASH_ESCAPES,
  backslashWriter,
  type Character,
  type Escapes,
  type FileLiterals,
  type Fragment,
  type Literal,
  literalOf,
  readCharacters,
  readQuoted,
} from "./literal";
import { rangeOf, readSum, readTree } from "./read-tree";

/** A raw string cannot hold a backtick, so it is closed and opened again around one. */
const writeRaw: Fragment["write"] = (text) => text.replace(/`+/g, '` + "$&" + `');

/** In `jsonschema:"required,description=…"` a comma ends the text, unless it is written `\\,`. */
const LIST_ESCAPES: Escapes = {
  pattern: new RegExp(`\\\\\\\\,|${BACKSLASH_ESCAPES.pattern.source}`),
  read: (found) => (found === "\\\\," ? "," : BACKSLASH_ESCAPES.read(found)),
};

/** The descriptions in a struct tag. */
function readTag(source: string, tag: SyntaxNode): Literal[] {
  const pairs = source
    .slice(tag.from, tag.to)
    .matchAll(/(?:jsonschema|desc|doc)\w*:"((?:\\.|[^"\\])*)"/dg);
  return [...pairs].map(({ 1: value = "", indices }) => {
    const item = /(?<=(?:^|,)description=)(?:\\\\,|[^,])*/.exec(value);
    const start = tag.from + (indices?.[1]?.[0] ?? 0) + (item?.index ?? 0);
    const range = { start, end: start + (item?.[0] ?? value).length };
    const write: Fragment["write"] = (text, next) =>
      backslashWriter('"')(text, next)
        .replaceAll("`", "\\x60")
        .replaceAll(",", item ? "\\\\," : ",");
    const escapes = item ? LIST_ESCAPES : BACKSLASH_ESCAPES;
    const characters = readCharacters(source, range, { ...range, write }, escapes);
    return { ...literalOf(range, characters), canRequote: false };
  });
}

function readExpression(source: string, node: SyntaxNode): Character[] | undefined {
  if (node.name !== "String") return readSum(source, node, (side) => readExpression(source, side));
  if (source[node.from] === '"') return readQuoted(source, rangeOf(node), '"');
  const inside = { start: node.from + 1, end: node.to - 1 };
  return readCharacters(source, inside, { ...rangeOf(node), write: writeRaw });
}

export function readGo(source: string): FileLiterals {
  return readTree(parser.parse(source), (node) => {
    if (node.name === "String" && node.parent?.name === "FieldDecl") return readTag(source, node);
    const characters = readExpression(source, node);
    return characters && [literalOf(rangeOf(node), characters)];
  });
}
