// The parts of a second reading, for tools whose definition needs what only the application has.
// It runs the functions around them as if they had been called with no options.

import type * as t from "@babel/types";
import { type DefinitionSite, labelOf, placeOf } from "./find-sites";
import { awaits, declaredNames, freeNames, usesOf } from "./names";
import { isCall, isFunction, keyOf, nodesIn, textOf, walk } from "./syntax";

const HOLDS_OPTIONS = /(context|ctx|options|opts|config|settings|deps|dependencies|env|server)$/i;

function isReadAsObject(name: string, owner: t.Function): boolean {
  return (
    HOLDS_OPTIONS.test(name) ||
    usesOf(owner.body).some((use) => use.startsWith(`${name}.`)) ||
    nodesIn(owner.body).some(
      (node) =>
        node.type === "VariableDeclarator" &&
        node.id.type === "ObjectPattern" &&
        node.init?.type === "Identifier" &&
        node.init.name === name,
    )
  );
}

/** What to put after a parameter to give it the value that it has when the caller gives no options. */
export function defaultFor(parameter: t.Node, owner: t.Function): string | undefined {
  if (parameter.type === "AssignmentPattern") return "";
  if (parameter.type === "ObjectPattern") return " = {}";
  if (parameter.type !== "Identifier") return undefined;
  return isReadAsObject(parameter.name, owner) ? " = {}" : " = undefined";
}

/** The name of the function whose parameters these nodes may depend on. A callback has none. */
function functionGiving(parts: t.Node[], ancestors: t.Node[]): string | undefined {
  if (parts.every((part) => freeNames(part).length === 0)) return undefined;
  const depth = ancestors.findLastIndex(
    (node, at) => isFunction(node) && node.params.length > 0 && !isCall(ancestors[at - 1]),
  );
  const owner = ancestors[depth];
  return owner && (declaredNames(owner)[0] ?? keyOf(owner) ?? labelOf(ancestors.slice(0, depth)));
}

/** The names of the functions that make a tool's name or description from their parameters. */
export function factoriesAmong(sites: DefinitionSite[]): Set<string> {
  return new Set(
    sites.flatMap(
      ({ name, description, ancestors }) =>
        functionGiving(
          [name, description].filter((part) => part !== undefined),
          ancestors,
        ) ?? [],
    ),
  );
}

/** The function that a call only passes a name on for, as `addGet(options)` does to `add(options.name)`. */
function passedOnBy({ node, ancestors }: DefinitionSite): string | undefined {
  const hasText = nodesIn(node, isFunction).some((one) => textOf(one) !== undefined);
  return hasText ? undefined : functionGiving(isCall(node) ? node.arguments : [], ancestors);
}

/** In each file, the calls of the user's own functions that make a tool from their arguments. */
export function findFactoryCalls(
  files: { ast: t.Program; sites: DefinitionSite[] }[],
): DefinitionSite[][] {
  const sites = files.flatMap((file) => file.sites);
  const factories = factoriesAmong(sites);
  const toolCode = new Set(sites.map(({ node }) => node));
  function callsIn({ ast }: { ast: t.Program }): DefinitionSite[] {
    const calls: DefinitionSite[] = [];
    if (factories.size === 0) return calls;
    walk(ast, (node, ancestors) => {
      if (toolCode.has(node)) return false;
      if (node.type !== "CallExpression" || node.callee.type !== "Identifier") return true;
      // A function that is given a whole definition only passes it on.
      const isFactory =
        factories.has(node.callee.name) && !node.arguments.some((one) => toolCode.has(one));
      if (isFactory && !awaits(node)) calls.push({ kind: "factory", node, ...placeOf(ancestors) });
      return true;
    });
    return calls;
  }
  const direct = files.map(callsIn);
  const { size } = factories;
  for (const call of direct.flat()) {
    const outer = passedOnBy(call);
    if (outer) factories.add(outer);
  }
  return factories.size > size ? files.map(callsIn) : direct;
}
