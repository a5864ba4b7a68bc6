// Reads what a JavaScript check says of the calls, where it says it plainly. The code is never run.

import type * as t from "@babel/types";
import type { Json } from "@/lib/domain/json";
import { tryParseTypeScript } from "@/lib/sandbox/program/syntax";
import { numberFrom } from "@/lib/utils/json";

/** Where a value lies in the model's output. `call` is a call's position, or names one that is searched for. */
export type Place =
  | { is: "output" }
  | { is: "call" | "name"; call: number | string }
  | { is: "argument"; call: number | string; path: string[] };

/** What a check wants of a tool's name or of an argument. */
export type Fact = { place: Place; wanted: Json };

type Scope = Map<string, Place | undefined>;

const OUTPUT: Place = { is: "output" };
/** The fields through which providers' outputs lead to their calls, and from a call to its arguments. */
const TO_CALLS =
  /^(tool_?calls?|functionCalls|message|content|context|providerResponse|metadata|output)$/i;
const TO_CALL = /^(function|function_?call|toolUse)$/i;
const TO_ARGUMENTS = /^(arguments|args|input)$/;

function step(place: Place | undefined, key: string | number): Place | undefined {
  if (!place || place.is === "name") return undefined;
  if (place.is === "argument")
    return typeof key === "string" && key !== "length"
      ? { ...place, path: [...place.path, key] }
      : undefined;
  if (typeof key === "number") return place.is === "output" ? { is: "call", call: key } : undefined;
  if (place.is === "output" && TO_CALLS.test(key)) return place;
  const call = place.is === "output" ? 0 : place.call;
  if (TO_CALL.test(key)) return { is: "call", call };
  if (key === "name") return { is: "name", call };
  return TO_ARGUMENTS.test(key) ? { is: "argument", call, path: [] } : undefined;
}

const isMember = (node: t.Node): node is t.MemberExpression | t.OptionalMemberExpression =>
  node.type === "MemberExpression" || node.type === "OptionalMemberExpression";

function keyOf({
  computed,
  property,
}: t.MemberExpression | t.OptionalMemberExpression): Json | undefined {
  return !computed && property.type === "Identifier" ? property.name : literalOf(property);
}

function methodCall(
  node: t.Node,
): { on: t.Node; name: Json | undefined; given?: t.Node } | undefined {
  if (node.type !== "CallExpression" && node.type !== "OptionalCallExpression") return undefined;
  if (!isMember(node.callee)) return undefined;
  return { on: node.callee.object, name: keyOf(node.callee), given: node.arguments[0] };
}

function literalOf(node: t.Node | undefined): Json | undefined {
  if (node?.type === "NumericLiteral")
    return /^\d+$/.test(String(node.extra?.raw)) ? numberFrom(String(node.extra?.raw)) : node.value;
  if (node?.type === "NullLiteral") return null;
  return node?.type === "StringLiteral" || node?.type === "BooleanLiteral" ? node.value : undefined;
}

function placeOf(node: t.Node | null | undefined, scope: Scope): Place | undefined {
  if (!node) return undefined;
  if (node.type === "Identifier") return scope.get(node.name);
  if (isMember(node)) {
    const key = keyOf(node);
    const isKey = typeof key === "string" || typeof key === "number";
    return isKey ? step(placeOf(node.object, scope), key) : undefined;
  }
  // As in `output.tool_calls || []`: the same thing in another provider's form, or nothing.
  if (node.type === "LogicalExpression" && node.operator !== "&&") return placeOf(node.left, scope);
  if (node.type === "ConditionalExpression")
    return placeOf(node.consequent, scope) ?? placeOf(node.alternate, scope);
  const method = methodCall(node);
  return method?.name === "parse" ? placeOf(method.given, scope) : undefined;
}

function comparison(left: t.Node, right: t.Node, scope: Scope): Fact[] | undefined {
  const place = placeOf(left, scope);
  const isUndefined = right.type === "Identifier" && right.name === "undefined";
  const wanted = isUndefined ? { $absent: true } : literalOf(right);
  return place && wanted !== undefined ? [{ place, wanted }] : undefined;
}

function factsOfMethod(node: t.Node, scope: Scope): Fact[] | undefined {
  const { on, name, given } = methodCall(node) ?? {};
  if (name === "some" && given?.type === "ArrowFunctionExpression") {
    const [parameter] = given.params;
    if (placeOf(on, scope)?.is !== "output" || parameter?.type !== "Identifier") return undefined;
    const found: Place = { is: "call", call: `found at ${node.start}` };
    const inner = new Map(scope).set(parameter.name, found);
    const { body } = given;
    return body.type === "BlockStatement" ? factsOfBody(body.body, inner) : factsOf(body, inner);
  }
  if (name === "test" && on?.type === "RegExpLiteral" && on.flags === "") {
    const place = placeOf(given, scope);
    return place && [{ place, wanted: { $matches: on.pattern } }];
  }
  const text = literalOf(given);
  if (name !== "includes" || !on || typeof text !== "string") return undefined;
  const lowered = methodCall(on);
  const place = placeOf(lowered?.name === "toLowerCase" ? lowered.on : on, scope);
  return place && [{ place, wanted: { $contains: text } }];
}

function factsOf(node: t.Node, scope: Scope): Fact[] | undefined {
  if (node.type === "LogicalExpression" && node.operator === "&&") {
    const [left, right] = [factsOf(node.left, scope), factsOf(node.right, scope)];
    return left && right && [...left, ...right];
  }
  // A guard, such as `calls && …` or `calls.length === 1`, asks no more than the calls that are expected.
  if (["output", "call"].includes(placeOf(node, scope)?.is ?? "")) return [];
  if (node.type !== "BinaryExpression") return factsOfMethod(node, scope);
  const { left, right, operator } = node;
  const isEqual = operator === "===" || operator === "==";
  if (isMember(left) && keyOf(left) === "length" && placeOf(left.object, scope)?.is === "output")
    return literalOf(right) === (operator === ">" ? 0 : 1) && (isEqual || operator[0] === ">")
      ? []
      : undefined;
  return isEqual ? (comparison(left, right, scope) ?? comparison(right, left, scope)) : undefined;
}

/** The value of a body that only names things and then returns. It adds those names to `scope`. */
function resultOf(body: t.Statement[], scope: Scope): t.Node | undefined {
  for (const statement of body.slice(0, -1)) {
    if (statement.type !== "VariableDeclaration") return undefined;
    for (const { id, init } of statement.declarations)
      if (id.type === "Identifier") scope.set(id.name, placeOf(init, scope));
  }
  const last = body.at(-1);
  if (last?.type === "ExpressionStatement") return last.expression;
  return (last?.type === "ReturnStatement" && last.argument) || undefined;
}

function factsOfBody(body: t.Statement[], scope: Scope): Fact[] | undefined {
  const result = resultOf(body, scope);
  return result && factsOf(result, scope);
}

const scopeAt = (output: Place | undefined): Scope =>
  new Map([
    ["output", output],
    ["context", OUTPUT],
  ]);

/** What is left of the output after each `transform` in turn. Gives nothing if one does more than pick a part. */
export function placeAfter(transforms: string[]): Place | undefined {
  return transforms.reduce<Place | undefined>((place, code) => {
    const scope = scopeAt(place);
    return placeOf(resultOf(tryParseTypeScript(code)?.body ?? [], scope), scope);
  }, OUTPUT);
}

/** Gives nothing unless all of the check is understood. */
export function factsIn(code: string, output: Place | undefined): Fact[] | undefined {
  return factsOfBody(tryParseTypeScript(code)?.body ?? [], scopeAt(output));
}
