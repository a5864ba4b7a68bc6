import type * as t from "@babel/types";
import { labelOf } from "./find-sites";
import { declaredNames, usesOf } from "./names";
import type { Route } from "./program";
import { isCall, isFunction, keyOf, lastNameOf, textOf, walk } from "./syntax";

// Code that only labels or logs a call has the same shape, so we go by the function's name.
const RUNS_CALLS =
  /^(exec|run|call|handle|dispatch|invoke|process|perform|on)|(handler|executor)$/i;
const HOLDS_HANDLERS = /(handlers?|functions|impl\w*|executors)(_?map|ByName)?$|^tool_?map$/i;
const HOLDS_TOOL_NAME = /^(name|tool|fn|func|(tool|fn|func|function)_?name)$/i;
const HOLDS_ARGUMENTS = /(args|arguments|input|params|parameters)(_?(json|string|str|text))?$/i;

/** A route, with the function that is to be called. */
export type FoundRoute = Omit<Route, "binding"> & { node: t.Node };

function holdsArguments(node: t.Node | undefined): boolean {
  const target = node?.type === "AssignmentPattern" ? node.left : node;
  return !!target && HOLDS_ARGUMENTS.test(lastNameOf(target) ?? "");
}

/** The parameter style of a function that picks a handler. Undefined if it takes anything else. */
function takenBy(runner: t.Function): Route["takes"] | undefined {
  const [first, second, third] = runner.params;
  if (!first || (third && third.type !== "AssignmentPattern")) return undefined;
  if (!HOLDS_TOOL_NAME.test(lastNameOf(first) ?? ""))
    return !second || lastNameOf(second) === "extra" ? "call" : undefined;
  return holdsArguments(second) ? "name" : undefined;
}

function runsCalls(runner: t.Function, ancestors: t.Node[]): boolean {
  const parent = ancestors.at(-1);
  if (isCall(parent)) return lastNameOf(parent.callee) === "setRequestHandler";
  const isMember = /Method$/.test(runner.type);
  return !isMember && RUNS_CALLS.test(declaredNames(runner)[0] ?? labelOf(ancestors) ?? "");
}

/** What the function uses when only these cases run. */
function usesWith(runner: t.Function, choice: t.SwitchStatement, cases: t.SwitchCase[]): string[] {
  const all = choice.cases;
  choice.cases = cases;
  const uses = usesOf(runner);
  choice.cases = all;
  return uses;
}

function routesOfSwitch(choice: t.SwitchStatement, ancestors: t.Node[]): FoundRoute[] {
  const [runner, inner] = ancestors.filter(isFunction);
  if (!runner || inner || !HOLDS_TOOL_NAME.test(lastNameOf(choice.discriminant) ?? "")) return [];
  const takes = runsCalls(runner, ancestors.slice(0, ancestors.indexOf(runner))) && takenBy(runner);
  if (!takes) return [];
  return choice.cases.flatMap(({ test }, at) => {
    const tool = test && textOf(test);
    const body = choice.cases.slice(at).find(({ consequent }) => consequent.length > 0);
    if (!tool || !body) return [];
    return { takes, tool, node: runner, uses: usesWith(runner, choice, [body]) };
  });
}

/** A map's functions may take positional arguments, so we accept only those that take one object. */
function takesOneObject({ params: [first, second] }: t.Function): boolean {
  const target = first?.type === "AssignmentPattern" ? first.left : first;
  return !second && (!target || target.type === "ObjectPattern" || holdsArguments(target));
}

function routesOfMap(map: t.ObjectExpression, named: Map<string, t.Node>): FoundRoute[] {
  return map.properties.flatMap((property) => {
    if (property.type === "SpreadElement") return [];
    const value = property.type === "ObjectProperty" ? property.value : property;
    const handler = value.type === "Identifier" ? named.get(value.name) : value;
    const tool = keyOf(property);
    if (!tool || !handler || !isFunction(handler) || !takesOneObject(handler)) return [];
    return { tool, node: map, takes: "member", uses: usesOf(value) };
  });
}

/** Finds handlers defined outside their tools: the cases of a `switch`, or a map's functions. */
export function findRoutes(program: t.Program): FoundRoute[] {
  const routes: FoundRoute[] = [];
  const maps: t.ObjectExpression[] = [];
  const named = new Map<string, t.Node>();
  walk(program, (node, ancestors) => {
    if (node.type === "SwitchStatement") routes.push(...routesOfSwitch(node, ancestors));
    const isMap = node.type === "ObjectExpression";
    if (!(isMap || isFunction(node)) || ancestors.some(isFunction)) return;
    const isDeclared = ancestors.at(-1)?.type === "VariableDeclarator";
    const name = isDeclared ? labelOf(ancestors) : declaredNames(node)[0];
    if (name && !isMap) named.set(name, node);
    else if (isMap && HOLDS_HANDLERS.test(name ?? "")) maps.push(node);
  });
  return [...routes, ...maps.flatMap((map) => routesOfMap(map, named))];
}
