// Splits a string expression into parts, and finds each part in the text that it evaluates to.
import type * as t from "@babel/types";
import { isFunction, lastNameOf, textOf, unwrap } from "@/lib/sandbox/program/syntax";
import type { Code } from "./code";
import { returnedBy } from "./find-parameter";

export type Fragment = t.StringLiteral | t.TemplateElement;

/** Literal text. Without a fragment, it cannot be edited in place. */
type TextPart = { text: string; fragment?: Fragment };
/** An interpolated value, a constant or a call: any expression that is not literal text. */
type ValuePart = { node: t.Node };
export type StringPart = TextPart | ValuePart;

type TextRange = { start: number; end: number };
/** Where a fragment, or one line of it, is in the whole text. `offset` is its start in the fragment. */
export type LiteralRange = TextRange & TextPart & { offset: number };
/** The text that one expression produced, or several expressions with nothing between them. */
export type Value = TextRange & { nodes: t.Node[] };
export type Layout = { literals: LiteralRange[]; values: Value[] };

/** The parts of `[...].join(separator)`. */
export function joinOf(node: t.Node): { list: t.ArrayExpression; separator: string } | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const list = unwrap(node.callee.object);
  const separator = node.arguments[0] && textOf(node.arguments[0]);
  const isJoin = lastNameOf(node.callee) === "join" && list.type === "ArrayExpression";
  return isJoin && separator !== undefined ? { list, separator } : undefined;
}

/** `open` may return parts to use in place of an interpolated value. */
export function partsOf(
  given: t.Node,
  open?: (value: t.Node) => StringPart[] | undefined,
): StringPart[] {
  const node = unwrap(given);
  const inner = (child?: t.Node | null): StringPart[] => (child ? partsOf(child, open) : []);
  if (node.type === "StringLiteral") return [{ text: node.value, fragment: node }];
  if (node.type === "TemplateLiteral") {
    return node.quasis.flatMap((fragment, index) => [
      { text: fragment.value.cooked ?? "", fragment },
      ...inner(node.expressions[index]),
    ]);
  }
  if (node.type === "BinaryExpression" && node.operator === "+") {
    const parts = [...inner(node.left), ...inner(node.right)];
    // With no text in it, it may be a sum of numbers.
    if (parts.some((part) => "text" in part)) return parts;
  }
  const join = joinOf(node);
  if (join) {
    return join.list.elements.flatMap((element, index) => [
      ...(index > 0 ? [{ text: join.separator }] : []),
      ...inner(element),
    ]);
  }
  return open?.(node) ?? [{ node }];
}

/** The expressions that a value's text may come from: a constant, a branch or a return value. */
export function originsOf(code: Code, node: t.Node): t.Node[] {
  if (isFunction(node)) return returnedBy(node.body);
  switch (node.type) {
    case "ConditionalExpression":
      return [node.consequent, node.alternate];
    case "LogicalExpression":
      return [node.left, node.right];
    case "TaggedTemplateExpression":
      return [node.quasi];
    case "CallExpression":
      return [
        node.callee.type === "MemberExpression" ? node.callee.object : node.callee,
        ...node.arguments,
      ];
    case "ArrayExpression":
      return node.elements.flatMap((element) => element ?? []);
    default: {
      const target = code.follow(node);
      return target ? [target] : [];
    }
  }
}

/** The text of a part, if it is known without running the code. */
function knownText(code: Code, part: StringPart, seen: t.Node[] = []): string | undefined {
  if ("text" in part) return part.text;
  const target = code.follow(part.node);
  if (!target || seen.includes(target)) return undefined;
  if (target.type === "NumericLiteral") return String(target.value);
  const texts = partsOf(target).map((inner) => knownText(code, inner, [...seen, target]));
  return texts.includes(undefined) ? undefined : texts.join("");
}

/** The positions of the parts in `whole`. Undefined if they cannot have produced that text. */
export function layoutOf(code: Code, parts: StringPart[], whole: string): Layout | undefined {
  const layout: Layout = { literals: [], values: [] };
  let at = 0;
  let waiting: t.Node[] = [];
  /** Empty fragments beside the waiting values, each with whether it comes after them. */
  let empty: [TextPart, boolean][] = [];
  let wasTrimmed = false;

  /** Assigns the text up to `end`, which is in no fragment, to the waiting values. */
  function skipTo(end: number, isTrimmed: boolean): boolean {
    const gap = whole.slice(at, end);
    const start = wasTrimmed ? end - gap.trimStart().length : at;
    const stop = isTrimmed ? Math.max(start, at + gap.trimEnd().length) : end;
    for (const [part, isAfter] of empty) {
      const place = isAfter ? stop : start;
      layout.literals.push({ ...part, start: place, end: place, offset: 0 });
    }
    if (waiting.length > 0) layout.values.push({ start, end: stop, nodes: waiting });
    const fits = waiting.length > 0 || gap.trim() === "";
    [waiting, empty, wasTrimmed] = [[], [], isTrimmed];
    at = end;
    return fits;
  }

  const texts = parts.map((part) => knownText(code, part));
  /** Looks for all the known text from this part on, since a short fragment may also occur inside a value. */
  function find(index: number): number {
    const unknown = texts.indexOf(undefined, index);
    const run = texts.slice(index, unknown < 0 ? undefined : unknown).join("");
    if (waiting.length === 0) return whole.startsWith(texts[index] ?? "", at) ? at : -1;
    const found = unknown < 0 ? whole.lastIndexOf(run) : whole.indexOf(run, at);
    return found >= at ? found : whole.indexOf(texts[index] ?? "", at);
  }

  for (const [index, part] of parts.entries()) {
    const text = texts[index];
    const found = text ? find(index) : -1;
    if ("node" in part) {
      if (found >= 0) skipTo(found, false);
      waiting.push(part.node);
      if (text && found >= 0) skipTo(found + text.length, false);
    } else if (part.text === "") empty.push([part, waiting.length > 0]);
    else {
      const isWhole = found >= 0;
      // `trim` and `dedent` drop white space around lines, so those are found one by one.
      const lines = isWhole ? [{ 0: part.text, index: 0 }] : part.text.matchAll(/\S(?:[^\n]*\S)?/g);
      wasTrimmed ||= !isWhole && waiting.length === 0;
      for (const { 0: line, index: offset } of lines) {
        const start = isWhole ? found : whole.indexOf(line, at);
        if (start < at || !skipTo(start, !isWhole)) return undefined;
        at = start + line.length;
        layout.literals.push({ ...part, start, end: at, offset });
      }
    }
  }
  return skipTo(whole.length, false) ? layout : undefined;
}
