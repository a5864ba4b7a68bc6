import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import {
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseAllDocuments,
  type Scalar,
  visit,
} from "yaml";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { blankFences, withoutBom } from "@/lib/domain/pasted-text";
import type { SourceFile } from "@/lib/domain/source";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { messageOf } from "@/lib/utils/errors";
import {
  escapeKey,
  isExactNumber,
  numberFrom,
  parseJson,
  parseJsonOrThrow,
  stringifyJson,
} from "@/lib/utils/json";

/** The position of a value in the text. */
export type ValueSpan = {
  start: number;
  end: number;
  /** Whether its members are separated by indentation, as in YAML, instead of commas. */
  block: boolean;
  members: SpanMember[];
};
/** A field or a list's item. It starts at its key, if it has one. */
export type SpanMember = { key: string; start: number; value: ValueSpan };

type ParseProblem = { offset: number; message: string };

/** `values` and `span.members` have one item for each JSON Lines line or YAML document. */
type ParsedDocument = { yaml: boolean; values: Json[]; span: ValueSpan; errors: ParseProblem[] };

export function parseDocument({ path, text: typed }: SourceFile): ParsedDocument {
  // Each replacement has the length of what it replaces, so that offsets stay valid.
  const saved = blankFences(typed.replace(/\r(?!\n)/g, "\n"));
  const text = withoutBom(saved);
  const base = saved.length - text.length;
  const yaml = /\.ya?ml$/i.test(path) || !/^\s*(?:[{[]|\/[/*])/.test(text);
  const span: ValueSpan = { start: 0, end: saved.length, block: true, members: [] };
  const document: ParsedDocument = { yaml, values: [], span, errors: [] };
  const add = (value: Json, place: ValueSpan): void => {
    // This only prevents a stack overflow. A tool that is too deep gets its own error later.
    if (nestsDeeperThan(value, 4 * LIMITS.nesting)) throw new RangeError();
    span.members.push({ key: String(document.values.length), start: place.start, value: place });
    document.values.push(value);
  };
  try {
    document.errors = yaml ? parseYaml(text, base, add) : parseJsonValues(saved, base, add);
  } catch (error) {
    const tooDeep = `It is nested more than ${LIMITS.nesting} levels deep`;
    document.errors = [
      { offset: 0, message: error instanceof RangeError ? tooDeep : messageOf(error) },
    ];
  }
  return document;
}

/** The span at a path. With `nearest`, the deepest span that exists along the path. */
export function spanAt(span: ValueSpan, steps: string[], nearest = false): ValueSpan | undefined {
  const [step, ...rest] = steps;
  if (step === undefined) return span;
  const byIndex = span.members[Number(step)];
  const member = byIndex?.key === step ? byIndex : span.members.findLast(({ key }) => key === step);
  if (member) return spanAt(member.value, rest, nearest);
  return nearest ? span : undefined;
}

type Add = (value: Json, span: ValueSpan) => void;

const JSON_ERROR_MESSAGES: Record<string, string> = {
  InvalidSymbol: "This is not JSON: names and text go in double quotes",
  UnexpectedEndOfString: "The text has no closing quote on its line",
  InvalidCharacter: "The text holds a raw tab or another control character",
};

function parseJsonValues(text: string, from: number, add: Add): ParseProblem[] {
  const syntaxErrors: ParseProblem[] = [];
  for (let base = from; base < text.length && syntaxErrors.length < LIMITS.tools; ) {
    const errors: ParseError[] = [];
    const { start, end } = nextValue(text, base);
    const options = { allowTrailingComma: true, allowEmptyContent: true };
    const json = text.slice(start, end);
    const tree = parseTree(json, errors, options);
    if (tree) add(jsonValue(tree, json), jsonSpan(tree, start));
    for (const { error, offset } of errors) {
      const code = printParseErrorCode(error);
      const words = code.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
      syntaxErrors.push({ offset: start + offset, message: JSON_ERROR_MESSAGES[code] ?? words });
    }
    base = end;
  }
  return syntaxErrors;
}

/** The extent of the next value in JSON Lines, or in objects copied out of a list with their commas. */
function nextValue(text: string, from: number): { start: number; end: number } {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  let start: number | undefined;
  let depth = 0;
  do {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === undefined) return { start: start ?? text.length, end: text.length };
    if (first !== ",") start ??= scanner.getTokenOffset();
    if (first === "{" || first === "[") depth += 1;
    if (first === "}" || first === "]") depth -= 1;
  } while (start === undefined || depth > 0);
  return { start, end: scanner.getPosition() };
}

function jsonValue(node: Node | undefined, text: string): Json {
  const children = node?.children ?? [];
  if (node?.type === "array") return children.map((child) => jsonValue(child, text));
  if (node?.type === "number")
    return numberFrom(text.slice(node.offset, node.offset + node.length));
  if (node?.type !== "object") return node?.value ?? null;
  return Object.fromEntries(
    children.map(({ children: pair }) => [
      escapeKey(pair?.[0]?.value ?? ""),
      jsonValue(pair?.[1], text),
    ]),
  );
}

function jsonSpan(node: Node, base: number): ValueSpan {
  const members = (node.children ?? []).flatMap((child, index) => {
    const [key, value] =
      child.type === "property" ? (child.children ?? []) : [{ value: index }, child];
    return value
      ? { key: String(key?.value), start: base + child.offset, value: jsonSpan(value, base) }
      : [];
  });
  const start = base + node.offset;
  return { start, end: start + node.length, block: false, members };
}

function parseYaml(text: string, base: number, add: Add): ParseProblem[] {
  const documents = parseAllDocuments(text, {
    merge: true,
    logLevel: "error",
    prettyErrors: false,
  });
  return documents.flatMap((document) => {
    visit(document, { Scalar: keepDigits });
    // Converting through JSON text removes the shared and circular values that aliases create.
    const json = stringifyJson(document.toJS({ maxAliasCount: LIMITS.schemaNodes }) ?? null);
    if (json !== "null") add(parseJsonOrThrow(json), yamlSpan(document.contents, text, base));
    return document.errors.map(({ pos, message }) => ({ offset: base + pos[0], message }));
  });
}

/** The YAML library rounds a long number, but keeps its text. */
function keepDigits(place: unknown, scalar: Scalar): void {
  if (typeof scalar.value !== "number") return;
  const typed = (scalar.source ?? "").replace(/^\+/, "").replaceAll("_", "");
  // YAML also allows 0xff, 0o17, 007, .5 and 5., which JSON does not.
  const digits = /^0(x[\da-f]+|o[0-7]+)$/i.test(typed)
    ? String(BigInt(typed))
    : typed
        .replace(/^(-?)\./, "$10.")
        .replace(/^(-?)0+(?=\d)/, "$1")
        .replace(/\.(?!\d)/, "");
  const exact = parseJson(digits);
  if (isExactNumber(exact)) scalar.value = place === "key" ? digits : exact;
}

function yamlSpan(node: unknown, text: string, base: number): ValueSpan {
  const [start, valueEnd] = (isNode(node) && node.range) || [0, 0];
  const collection = isMap(node) || isSeq(node) ? node : undefined;
  const members = (collection?.items ?? []).map((item: unknown, index): SpanMember => {
    const value = yamlSpan(isPair(item) ? item.value : item, text, base);
    if (!isPair(item) || !isScalar(item.key))
      return { key: String(index), start: value.start, value };
    return { key: String(item.key.value), start: base + (item.key.range?.[0] ?? 0), value };
  });
  const block = collection !== undefined && !collection.flow;
  const end =
    (block && members.at(-1)?.value.end) ||
    base + start + text.slice(start, valueEnd).trimEnd().length;
  return { start: base + start, end, block, members };
}
