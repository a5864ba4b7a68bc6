import type * as t from "@babel/types";
import { isDescribed } from "@/lib/sandbox/program/choose-sites";
import { chainOf, type DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { TOOL_KEYS } from "@/lib/sandbox/program/program";
import {
  isFunction,
  lastNameOf,
  memberOf,
  memberValue,
  nodesIn,
  rangeOf,
  unwrap,
} from "@/lib/sandbox/program/syntax";
import { changeAnywhere, changedCopy, changeText, type TextChange } from "./change-text";
import type { Code, PatchAttempt, PatchCandidate } from "./code";
import { definitionsOf, findParameter, literalBehind } from "./find-parameter";
import { usesOfConstant } from "./references";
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

/** What a chain of calls starts from, such as `OrderId` in `OrderId.optional()`. */
function baseOf(schema: t.Node): t.Node {
  const callee = chainOf(schema)[0]?.callee;
  return callee?.type === "MemberExpression" ? callee.object : unwrap(schema);
}

/** The argument that currently gives a Zod schema its description, wherever it is written. */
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
  const base = code.follow(baseOf(schema));
  return base && !seen.has(base) ? describedBy(code, base, seen.add(base)) : undefined;
}

function withDescribe(code: Code, schema: t.Node, written: string): string {
  const property = chainOf(schema)
    .map(({ callee }) => callee.type === "MemberExpression" && callee.property)
    .at(-1);
  const line = property && code.fileOf(schema).text.slice(0, rangeOf(property).start);
  const gap = line ? (/\n[ \t]*(?=\.$)/.exec(line.slice(-200))?.[0] ?? "") : "";
  return `${asReceiver(code, schema)}${gap}.describe(${written})`;
}

function* describeObject(
  code: Code,
  object: t.ObjectExpression,
  { was, text }: TextChange,
  afterKeys: readonly string[],
): Generator<PatchAttempt> {
  const member = memberOf(object, ["description"]);
  if (member?.type === "ObjectProperty") {
    if (text === "") yield [remove(code, member)];
    yield* changeText(code, member.value, { was, text });
    return;
  }
  const file = code.fileOf(object);
  const spread = object.properties.findLast(({ type }) => type === "SpreadElement");
  const after = spread ?? memberOf(object, afterKeys);
  const isQuoted = after && /^["']/.test(code.sourceOf(after));
  const key = isQuoted ? literal(file, "description") : "description";
  yield [addMember(code, object, `${key}: ${literal(file, text)}`, after)];
}

/** The expression that currently gives a Zod schema or a JSON Schema its description. */
export function descriptionIn(code: Code, schema: t.Node): t.Node | undefined {
  const json = literalBehind(code, schema);
  return json ? memberValue(json, ["description"]) : describedBy(code, schema);
}

function* describeSchema(code: Code, schema: t.Node, change: TextChange): Generator<PatchAttempt> {
  const json = literalBehind(code, schema);
  const current = descriptionIn(code, schema);
  const copy = changedCopy(code, code.fileOf(schema), current, change);
  if (json) {
    yield* describeObject(code, json, change, ["type"]);
    if (copy)
      yield [replaceValue(code, schema, `{ ...${code.sourceOf(schema)}, description: ${copy} }`)];
    return;
  }
  const call = current && code.parentOf(current);
  if (
    change.text === "" &&
    call?.type === "CallExpression" &&
    call.callee.type === "MemberExpression"
  ) {
    yield [code.replace(call, code.sourceOf(call.callee.object))];
  }
  const own = copy ? [[replaceValue(code, schema, withDescribe(code, schema, copy))]] : [];
  // Changing a shared schema nearly always changes another tool, so that is tried last.
  const isShared =
    !isDescribed({ node: schema }) && usesOfConstant(code, baseOf(schema)).length > 1;
  if (isShared) yield* own;
  if (current) yield* changeText(code, current, change);
  if (!isShared) yield* own;
}

/** With `replaces`, the old expression is discarded, as when the tool becomes a merged tool. */
export function* describeTool(
  code: Code,
  site: DefinitionSite,
  change: TextChange,
  { replaces = false } = {},
): Generator<PatchAttempt> {
  const { description } = site;
  const asLiteral = (node: t.Node): PatchCandidate => [
    replaceValue(code, node, literal(code.fileOf(node), change.text)),
  ];
  if (description && replaces) yield asLiteral(description);
  else if (description) yield* changeText(code, description, change);
  else if (site.config) yield* describeObject(code, site.config, change, TOOL_KEYS.name);
  else if (site.kind === "schema") yield* describeSchema(code, site.node, change);
  else if (site.name) {
    const gap = startsLine(code, site.name) ? `\n${indentOf(code, site.name)}` : " ";
    const written = literal(code.fileOf(site.name), change.text);
    yield [code.replace(site.name, `${code.sourceOf(site.name)},${gap}${written}`)];
  }
  yield* changeAnywhere(code, change);
  // Text that is only looked up, as in an imported JSON file, can be replaced by a literal.
  if (description?.type === "MemberExpression" && !code.follow(description))
    yield asLiteral(description);
}

/** Code that extends a shared object schema with a new description for one parameter. */
function extended(
  code: Code,
  at: t.Node,
  base: string,
  [name, ...rest]: string[],
  written: string,
): string {
  const file = code.fileOf(at);
  if (name === undefined) return `${base}.describe(${written})`;
  const inner = extended(code, at, `${base}.shape${memberAccess(file, name)}`, rest, written);
  return `${base}.extend({ ${propertyKey(file, name)}: ${inner} })`;
}

/** Yields ways to give this tool its own description of a parameter that other tools share. */
function* describeOwnCopy(
  code: Code,
  holder: t.Node,
  path: string[],
  written: string,
): Generator<PatchCandidate> {
  const [name = "", ...rest] = path;
  const file = code.fileOf(holder);
  const own = (base: string): string =>
    `${propertyKey(file, name)}: ${extended(code, holder, base + memberAccess(file, name), rest, written)}`;
  for (const node of nodesIn(holder)) {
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
        isShape ? `{ ...${base}, ${own(base)} }` : extended(code, node, base, path, written),
      ),
    ];
  }
}

export function* describeParameter(
  code: Code,
  site: DefinitionSite,
  change: TextChange & { path: string[] },
): Generator<PatchAttempt> {
  const levels = definitionsOf(code, site, change.path);
  const definitions = levels.at(-1) ?? [];
  const attempts = definitions.map((schema) => [...describeSchema(code, schema, change)]);
  yield* attempts.at(-1) ?? [];
  // A parameter in several branches of a union changes in all of them.
  if (attempts.length > 1) {
    const options = attempts.map((list) => list.filter((one) => typeof one !== "string"));
    yield options.flatMap((candidates) => candidates[0] ?? []);
    yield options.flatMap((candidates) => candidates.at(-1) ?? []);
  }
  const current = definitions.map((schema) => descriptionIn(code, schema)).findLast(Boolean);
  const copy = changedCopy(code, code.fileOf(site.node), current, change);
  for (let depth = change.path.length - 1; copy && depth >= 0; depth--) {
    for (const holder of levels[depth] ?? []) {
      const described = code.follow(holder);
      if (described) yield* describeOwnCopy(code, described, change.path.slice(depth), copy);
      yield* describeOwnCopy(code, holder, change.path.slice(depth), copy);
    }
  }
  yield* changeAnywhere(code, change);
}
