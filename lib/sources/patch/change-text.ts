import type * as t from "@babel/types";
import { keyOf, lastNameOf, textOf, unwrap } from "@/lib/sandbox/program/syntax";
import { code as quoted } from "@/lib/utils/phrases";
import type { Code, CodeFile, PatchAttempt, PatchCandidate, Splice } from "./code";
import { type Hunk, hunksOf, isDeleted, type Placed, placeValues } from "./place-values";
import { usesOfConstant } from "./references";
import {
  type Fragment,
  joinOf,
  type Layout,
  type LiteralRange,
  layoutOf,
  originsOf,
  partsOf,
  type StringPart,
} from "./text-parts";
import { indentOf, interpolated, replaceText, replaceValue, startsLine } from "./writing";

export type TextChange = { was: string; text: string };

/** A text change, mapped onto the expression that produced the old text. */
type Plan = Layout & {
  placed: Placed[];
  /** Whether the expression can be rebuilt from its text and values without losing anything. */
  canRewrite: boolean;
  /** Set if the edit changes an interpolated value: the message to show if writing it fails. */
  reason?: string;
};

function isShared(code: Code, node: t.Node): boolean {
  return usesOfConstant(code, node).length > 1;
}

/**
 * The parts of an interpolated value whose text was edited. A shared constant is copied instead of
 * changed, unless it is one word in a sentence: that is a setting, such as a unit.
 */
function partsInside(
  code: Code,
  node: t.Node,
  was: string,
  seen: t.Node[],
): StringPart[] | undefined {
  const anyText = { node: code.fileOf(node).ast };
  for (const origin of originsOf(code, node).map(unwrap)) {
    if (seen.includes(origin)) continue;
    const direct = partsOf(origin);
    const parts = direct.some((part) => "text" in part)
      ? direct
      : partsInside(code, origin, was, [...seen, origin]);
    if (!parts || !layoutOf(code, [anyText, ...parts, anyText], was)) continue;
    if (!isShared(code, node)) return parts;
    if (parts.some((part) => "text" in part && (/\s/.test(part.text) || part.text === was)))
      return parts.map((part) => ("text" in part ? { text: part.text } : part));
  }
  return undefined;
}

/** Returns the reason as a string if the edit changes text that the code computes. */
function planOf(code: Code, node: t.Node, { was, text }: TextChange): Plan | string | undefined {
  const opened = new Map<t.Node, StringPart[]>();
  const open = (value: t.Node): StringPart[] | undefined =>
    opened.get(value)?.flatMap((part) => ("node" in part && open(part.node)) || part);
  let layout = layoutOf(code, partsOf(node), was);
  let reason: string | undefined;
  while (layout) {
    const { placed, missing } = placeValues(layout.values, was, text);
    const changed = missing.filter((value) => !isDeleted(value, was, text));
    const [first] = changed.flatMap(({ nodes }) => nodes);
    if (!first) {
      const canRewrite = [...opened.keys()].every((value) => {
        const target = code.follow(value);
        return target && partsOf(target).some((part) => "text" in part);
      });
      return { ...layout, placed, canRewrite, reason };
    }
    reason ??= `The edit changes text that comes from ${quoted(shortSource(code, first))}.`;
    const count = opened.size;
    for (const value of changed.flatMap(({ nodes }) => nodes)) {
      const parts = partsInside(code, value, was, [...opened.keys()]);
      const isCircular = parts?.some((part) => "node" in part && opened.has(part.node));
      if (parts && !isCircular && !parts.some((part) => "node" in part && part.node === value))
        opened.set(value, parts);
    }
    layout = opened.size > count ? layoutOf(code, partsOf(node, open), was) : undefined;
  }
  return reason;
}

function shortSource(code: Code, node: t.Node): string {
  const source = code.sourceOf(node).replace(/[\s`]+/g, " ");
  return source.length > 60 ? `${source.slice(0, 60)}…` : source;
}

/** The literal ranges that cover a hunk. Empty if the hunk cannot be written into them. */
function literalsUnder(literals: LiteralRange[], { start, end }: Hunk): LiteralRange[] {
  const editable = literals.filter(({ fragment }) => fragment);
  if (start === end) return editable.filter((one) => one.start <= end && end <= one.end).slice(-1);
  const under = editable.filter((one) => one.start < end && start < one.end);
  const covered = under.reduce(
    (sum, one) => sum + Math.min(end, one.end) - Math.max(start, one.start),
    0,
  );
  return covered === end - start ? under : [];
}

/** Changes only the fragments in which the texts differ, if the values all stay in their order. */
function inPlace(code: Code, plan: Plan, { was, text }: TextChange): PatchCandidate | undefined {
  const { literals, values, placed } = plan;
  const isInOrder = values.every((value, index) => placed[index]?.value === value);
  if (!isInOrder || placed.length !== values.length) return undefined;
  const changed = new Map<Fragment, string>();
  // From the end, so that the offsets of earlier hunks stay right.
  for (let index = values.length; index >= 0; index--) {
    const [from, to] = [values[index - 1]?.end ?? 0, values[index]?.start ?? was.length];
    const run = text.slice(placed[index - 1]?.end ?? 0, placed[index]?.start);
    const between = literals.filter(({ start, end }) => from <= start && end <= to);
    for (const hunk of hunksOf(was.slice(from, to), run, from).reverse()) {
      const under = literalsUnder(between, hunk);
      if (under.length === 0) return undefined;
      for (const { fragment, start, end, offset, text: original } of under.toReversed()) {
        if (!fragment) continue;
        const current = changed.get(fragment) ?? original;
        const before = current.slice(0, offset + Math.max(hunk.start, start) - start);
        const after = current.slice(offset + Math.min(hunk.end, end) - start);
        changed.set(fragment, before + (start <= hunk.start ? hunk.text : "") + after);
      }
    }
  }
  const leavesEmptyString = [...changed].some(
    ([{ type }, value]) => type === "StringLiteral" && value === "" && text !== "",
  );
  if (leavesEmptyString) return undefined;
  return [...changed].map(([fragment, value]) => replaceText(code, fragment, value));
}

/** The new text as literal strings and the expressions that stay interpolated. */
function segmentsOf({ placed }: Plan, text: string): (string | t.Node)[] {
  return [
    ...placed.flatMap(({ value, start }, index) => [
      text.slice(placed[index - 1]?.end ?? 0, start),
      ...value.nodes,
    ]),
    text.slice(placed.at(-1)?.end ?? 0),
  ];
}

/** Keeps `[...].join("\n")` as an array of lines. Unchanged lines keep their source text. */
function asLines(code: Code, node: t.Node, segments: (string | t.Node)[]): Splice | undefined {
  const join = joinOf(node);
  const [first] = join?.list.elements ?? [];
  if (!join?.separator.includes("\n") || !first || !startsLine(code, first)) return undefined;
  const lines: (string | t.Node)[][] = [[]];
  for (const segment of segments) {
    const [head = "", ...rest] =
      typeof segment === "string" ? segment.split(join.separator) : [segment];
    lines.at(-1)?.push(head);
    lines.push(...rest.map((line) => [line]));
  }
  const written = lines.map((line) => {
    const [only, ...others] = line.filter((segment) => segment !== "");
    const isAlone = others.length === 0;
    const same = join.list.elements.find((one) => one && (one === only || textOf(one) === only));
    return same && isAlone ? code.sourceOf(same) : interpolated(code, code.fileOf(node), line);
  });
  const items = written.map((line) => `\n${indentOf(code, first)}${line},`).join("");
  return code.replace(join.list, `[${items}\n${indentOf(code, join.list)}]`);
}

/** Yields ways to change the text of a string expression, the smallest change first. */
export function* changeText(
  code: Code,
  given: t.Node,
  change: TextChange,
  seen = new Set<t.Node>(),
): Generator<PatchAttempt> {
  const node = unwrap(given);
  if (seen.has(node)) return;
  seen.add(node);
  const isValue = partsOf(node).every((part) => "node" in part);
  if (isValue && !isShared(code, node)) {
    for (const origin of originsOf(code, node)) yield* changeText(code, origin, change, seen);
  }
  const plan = planOf(code, node, change);
  if (typeof plan === "string") yield plan;
  if (typeof plan !== "object") return;
  if (plan.reason) yield plan.reason;
  const splices = inPlace(code, plan, change);
  if (splices) yield splices;
  if (!plan.canRewrite) return;
  const segments = segmentsOf(plan, change.text);
  const lines = asLines(code, node, segments);
  if (lines) yield [lines];
  yield [replaceValue(code, node, interpolated(code, code.fileOf(node), segments))];
}

/** The changed text as a new expression that keeps the interpolated values of `node`. */
export function changedCopy(
  code: Code,
  file: CodeFile,
  node: t.Node | undefined,
  change: TextChange,
): string | undefined {
  if (!node) return interpolated(code, file, [change.text]);
  const plan = planOf(code, node, change);
  const canCopy = typeof plan === "object" && plan.canRewrite;
  return canCopy ? interpolated(code, file, segmentsOf(plan, change.text)) : undefined;
}

/** Whether a constant is used only for descriptions. If not, its text must not change. */
function onlyDescribes(code: Code, node: t.Node): boolean {
  const holder = code.parentOf(node);
  const uses = holder?.type === "VariableDeclarator" ? usesOfConstant(code, holder.id) : [];
  return (
    uses.length <= 1 ||
    uses.map(code.parentOf).every((user) => {
      const role = user?.type === "CallExpression" ? lastNameOf(user.callee) : keyOf(user);
      return role === "description" || role === "describe";
    })
  );
}

/** For text that comes through a factory or a table: tries each expression that holds most of it. */
export function* changeAnywhere(code: Code, change: TextChange): Generator<PatchAttempt> {
  for (const node of code.nodes) {
    if (!/^(StringLiteral|TemplateLiteral|BinaryExpression|CallExpression)$/.test(node.type))
      continue;
    const parts = partsOf(node);
    const written = parts.reduce((sum, part) => sum + ("text" in part ? part.text.length : 0), 0);
    const mayGiveIt = 2 * written > change.was.length && layoutOf(code, parts, change.was);
    if (mayGiveIt && onlyDescribes(code, node)) yield* changeText(code, node, change);
  }
}
