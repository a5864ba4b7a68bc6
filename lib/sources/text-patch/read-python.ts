import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import {
  BACKSLASH_ESCAPES,
  backslashWriter,
  type Character,
  computed,
  type Escapes,
  type FileLiterals,
  type Fragment,
  indentAt,
  literalOf,
  readCharacters,
  separatorAt,
  textOf,
  writeAsItIs,
} from "./literal";
import { rangeOf, readSum, readTree } from "./read-tree";

function escapesOf(isRaw: boolean, isFormat: boolean): Escapes {
  // Python keeps the backslash of an escape that it does not know, such as `\d`.
  const backslashes = isRaw
    ? "(?!)"
    : `(?=\\\\[\\r\\n\\\\'"bfnrtvxuU])${BACKSLASH_ESCAPES.pattern.source}`;
  return {
    pattern: new RegExp(isFormat ? `\\{\\{|\\}\\}|${backslashes}` : backslashes),
    read: (found) => (found.startsWith("\\") ? BACKSLASH_ESCAPES.read(found) : found.charAt(0)),
  };
}

function readString(source: string, node: SyntaxNode): Character[] {
  const [opening = "", prefix = "", quote = ""] =
    /^(\w*)("""|'''|"|')/.exec(source.slice(node.from, node.to)) ?? [];
  const [isRaw, isFormat] = [/r/i.test(prefix), node.name === "FormatString"];
  const write = isRaw ? writeAsItIs : backslashWriter(quote);
  const fragment: Fragment = {
    ...rangeOf(node),
    write: (text, next) => write(isFormat ? text.replace(/[{}]/g, "$&$&") : text, next),
  };
  const escapes = escapesOf(isRaw, isFormat);
  const values = node.getChildren("FormatReplacement").map(rangeOf);
  return [...values, undefined].flatMap((value, at) => {
    const start = values[at - 1]?.end ?? node.from + opening.length;
    const end = value?.start ?? node.to - quote.length;
    const characters = readCharacters(source, { start, end }, fragment, escapes);
    return value ? [...characters, computed(value, fragment)] : characters;
  });
}

/** The characters of `"\n".join([...])`. */
function readJoin(source: string, call: SyntaxNode): Character[] | undefined {
  const method = call.getChild("MemberExpression");
  const separator = method?.getChild("String");
  const list = call.getChild("ArgList")?.getChild("ArrayExpression");
  if (!method || !separator || !list || !source.endsWith(".join", method.to)) return undefined;
  const between = textOf(readString(source, separator));
  return list
    .getChildren("Expression")
    .flatMap((item, at) => [
      ...separatorAt(item.from, at > 0 ? between : ""),
      ...(readExpression(source, item) ?? [computed(rangeOf(item))]),
    ]);
}

function readExpression(source: string, node: SyntaxNode): Character[] | undefined {
  if (node.name === "String" || node.name === "FormatString") return readString(source, node);
  if (node.name === "CallExpression") return readJoin(source, node);
  if (node.name === "ContinuedString")
    return node.getChildren("Expression").flatMap((part) => readString(source, part));
  return readSum(source, node, (side) => readExpression(source, side));
}

export function readPython(source: string): FileLiterals {
  return readTree(parser.parse(source), (node) => {
    const characters = readExpression(source, node);
    if (!characters) return undefined;
    const isDocstring = node.parent?.name === "ExpressionStatement";
    const docstringIndent = isDocstring ? indentAt(source, node.from) : undefined;
    return [{ ...literalOf(rangeOf(node), characters), docstringIndent }];
  });
}

/** Where a docstring would go in each function of this name. Unset unless it is a tool that has none. */
export function docstringPlaces(source: string, name: string): (number | undefined)[] {
  const places: (number | undefined)[] = [];
  parser.parse(source).iterate({
    enter({ type, node }) {
      const id = type.name === "FunctionDefinition" ? node.getChild("VariableName") : null;
      if (!id || source.slice(id.from, id.to) !== name) return;
      const decorators = source.slice(
        node.parent?.getChild("Decorator")?.from ?? node.from,
        node.from,
      );
      const first = node.getChild("Body")?.getChild("Statement");
      const isTool = /tool/i.test(decorators) && !/description|docstring/.test(decorators);
      const hasDocstring = first?.name === "ExpressionStatement" && first.getChild("String");
      const startsLine = first && source.endsWith(`\n${indentAt(source, first.from)}`, first.from);
      places.push(isTool && startsLine && !hasDocstring ? first.from : undefined);
    },
  });
  return places;
}
