import type * as t from "@babel/types";
import { rangeOf, tryParseTypeScript, walk } from "@/lib/sandbox/program/syntax";
import { partsOf, type StringPart } from "../patch/text-parts";
import {
  BACKSLASH_ESCAPES,
  backslashWriter,
  type Character,
  computed,
  type FileLiterals,
  type Literal,
  literalOf,
  readCharacters,
  readQuoted,
  separatorAt,
} from "./literal";

function readPart(source: string, part: StringPart, whole: t.Node): Character[] {
  if ("node" in part) return [computed(rangeOf(part.node))];
  if (!part.fragment) return separatorAt(rangeOf(whole).start, part.text);
  const range = rangeOf(part.fragment);
  if (part.fragment.type === "StringLiteral")
    return readQuoted(source, range, source.charAt(range.start));
  const fragment = { ...range, write: backslashWriter("`") };
  // Text can be added beside a value even where the template has none yet.
  if (part.text === "") return [{ ...range, text: "", fragment }];
  return readCharacters(source, range, fragment, BACKSLASH_ESCAPES);
}

export function readTypeScript(source: string): FileLiterals {
  const program = tryParseTypeScript(source);
  if (!program) return { literals: [], errors: 1 };
  const literals: Literal[] = [];
  walk(program, (node, ancestors) => {
    const parent = ancestors.at(-1);
    // Neither reads backslashes as escapes.
    const isRaw = node.type === "TemplateLiteral" && source.endsWith(".raw", rangeOf(node).start);
    if (isRaw || (parent?.type === "JSXAttribute" && node.type === "StringLiteral")) return false;
    if (!/^(StringLiteral|TemplateLiteral|BinaryExpression|CallExpression)$/.test(node.type))
      return true;
    const parts = partsOf(node);
    if (!parts.some((part) => "text" in part)) return true;
    const characters = parts.flatMap((part) => readPart(source, part, node));
    const literal = literalOf(rangeOf(node), characters);
    const isTagged = parent?.type === "TaggedTemplateExpression";
    literals.push(isTagged ? { ...literal, canRequote: false } : literal);
    return false;
  });
  return { literals, errors: 0 };
}
