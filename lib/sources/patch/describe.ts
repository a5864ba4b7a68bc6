import type * as t from "@babel/types";
import { chainOf, type FoundSite } from "@/lib/sandbox/program/find-sites";
import {
  isFunction,
  lastNameOf,
  memberOf,
  memberValue,
  rangeOf,
  unwrap,
} from "@/lib/sandbox/program/syntax";
import { TOOL_KEYS } from "@/lib/sandbox/program/tool-keys";
import { changeAnywhere, changeText } from "./change-text";
import type { Candidate, Code } from "./code";
import { findParameter, literalBehind } from "./find-parameter";
import {
  addMember,
  asReceiver,
  indentOf,
  literal,
  memberAccess,
  propertyKey,
  remove,
  replaceValue,
  startsLine,
} from "./writing";

type Change = { was: string; text: string };

/** The argument that describes a Zod schema now, wherever it is written. */
function describedBy(code: Code, schema: t.Node, seen = new Set<t.Node>()): t.Node | undefined {
  const chain = chainOf(schema);
  for (const { callee, arguments: given } of chain.toReversed()) {
    const [first] = given;
    const method = lastNameOf(callee);
    if (method === "describe") return first;
    const inMeta =
      method === "meta" &&
      first?.type === "ObjectExpression" &&
      memberValue(first, ["description"]);
    if (inMeta) return inMeta;
  }
  const callee = chain[0]?.callee;
  const base = code.follow(callee?.type === "MemberExpression" ? callee.object : unwrap(schema));
  return base && !seen.has(base) ? describedBy(code, base, seen.add(base)) : undefined;
}

function withDescribe(code: Code, schema: t.Node, text: string): string {
  const property = chainOf(schema)
    .map(({ callee }) => callee.type === "MemberExpression" && callee.property)
    .at(-1);
  const line = property && code.fileOf(schema).text.slice(0, rangeOf(property).start);
  const gap = line ? (/\n[ \t]*(?=\.$)/.exec(line.slice(-200))?.[0] ?? "") : "";
  return `${asReceiver(code, schema)}${gap}.describe(${literal(code.fileOf(schema), text)})`;
}

function* describeObject(
  code: Code,
  object: t.ObjectExpression,
  { was, text }: Change,
  afterKeys: readonly string[],
): Generator<Candidate> {
  const member = memberOf(object, ["description"]);
  if (member?.type === "ObjectProperty") {
    if (text === "") yield [remove(code, member)];
    yield* changeText(code, member.value, was, text);
    return;
  }
  const file = code.fileOf(object);
  const spread = object.properties.findLast(({ type }) => type === "SpreadElement");
  const after = spread ?? memberOf(object, afterKeys);
  const isQuoted = after && /^["']/.test(code.sourceOf(after));
  const key = isQuoted ? literal(file, "description") : "description";
  yield [addMember(code, object, `${key}: ${literal(file, text)}`, after)];
}

function* describeSchema(code: Code, schema: t.Node, change: Change): Generator<Candidate> {
  const { was, text } = change;
  const json = literalBehind(code, schema);
  if (json) {
    yield* describeObject(code, json, change, ["type"]);
    const own = `description: ${literal(code.fileOf(schema), text)}`;
    yield [replaceValue(code, schema, `{ ...${code.sourceOf(schema)}, ${own} }`)];
    return;
  }
  const current = describedBy(code, schema);
  const call = current && code.parentOf(current);
  if (text === "" && call?.type === "CallExpression" && call.callee.type === "MemberExpression") {
    yield [code.replace(call, code.sourceOf(call.callee.object))];
  }
  if (current) yield* changeText(code, current, was, text);
  yield [replaceValue(code, schema, withDescribe(code, schema, text))];
}

export function* describeTool(code: Code, site: FoundSite, change: Change): Generator<Candidate> {
  const { was, text } = change;
  if (site.description) yield* changeText(code, site.description, was, text);
  else if (site.config) yield* describeObject(code, site.config, change, TOOL_KEYS.name);
  else if (site.kind === "schema") yield* describeSchema(code, site.node, change);
  else if (site.name) {
    const gap = startsLine(code, site.name) ? `\n${indentOf(code, site.name)}` : " ";
    const written = literal(code.fileOf(site.name), text);
    yield [code.replace(site.name, `${code.sourceOf(site.name)},${gap}${written}`)];
  }
  yield* changeAnywhere(code, was, text);
}

/** A copy of a shared object schema in which one parameter reads differently. */
function extended(
  code: Code,
  at: t.Node,
  base: string,
  [name, ...rest]: string[],
  text: string,
): string {
  const file = code.fileOf(at);
  if (name === undefined) return `${base}.describe(${literal(file, text)})`;
  const inner = extended(code, at, `${base}.shape${memberAccess(file, name)}`, rest, text);
  return `${base}.extend({ ${propertyKey(file, name)}: ${inner} })`;
}

/** Where other tools share the parameter, ways to give this tool its own wording. */
function* describeOwnCopy(
  code: Code,
  holder: t.Node,
  path: string[],
  text: string,
): Generator<Candidate> {
  const [name = "", ...rest] = path;
  const file = code.fileOf(holder);
  const own = (base: string): string =>
    `${propertyKey(file, name)}: ${extended(code, holder, base + memberAccess(file, name), rest, text)}`;
  const { start, end } = rangeOf(holder);
  for (const node of file.nodes.filter(
    (one) => rangeOf(one).start >= start && rangeOf(one).end <= end,
  )) {
    const parent = code.parentOf(node);
    if (node.type === "SpreadElement" && parent?.type === "ObjectExpression") {
      yield [addMember(code, parent, own(asReceiver(code, node.argument)), node)];
    }
    const target = code.follow(node);
    const isKey = parent?.type === "ObjectProperty" && parent.key === node;
    if (!target || isKey || isFunction(target) || findParameter(code, target, name).length === 0)
      continue;
    const base = code.sourceOf(node);
    const isShape = target.type === "ObjectExpression";
    yield [
      replaceValue(
        code,
        node,
        isShape ? `{ ...${base}, ${own(base)} }` : extended(code, node, base, path, text),
      ),
    ];
  }
}

export function* describeParameter(
  code: Code,
  site: FoundSite,
  change: Change & { path: string[] },
): Generator<Candidate> {
  const levels = [site.schema ? [site.schema] : []];
  for (const name of change.path) {
    levels.push((levels.at(-1) ?? []).flatMap((holder) => findParameter(code, holder, name)));
  }
  const options = (levels.at(-1) ?? []).map((schema) => [...describeSchema(code, schema, change)]);
  yield* options.at(-1) ?? [];
  // A parameter in several branches of a union changes in all of them.
  if (options.length > 1) {
    yield options.flatMap((candidates) => candidates[0] ?? []);
    yield options.flatMap((candidates) => candidates.at(-1) ?? []);
  }
  for (let depth = change.path.length - 1; depth >= 0; depth--) {
    for (const holder of levels[depth] ?? []) {
      const described = code.follow(holder);
      if (described) yield* describeOwnCopy(code, described, change.path.slice(depth), change.text);
      yield* describeOwnCopy(code, holder, change.path.slice(depth), change.text);
    }
  }
  yield* changeAnywhere(code, change.was, change.text);
}
