// Finds the variables that start-up code sets, because they hold wrong values if it cannot run.
// Functions are matched by name, which may find too many variables but never too few.

import type * as t from "@babel/types";
import { getOrInsert, groupByEach, memoized } from "@/lib/utils/collections";
import { assignedNames, changedBy, declaredNames, freeNames } from "./names";
import { type CodeChunk, DEFAULT_BINDING, type Variable } from "./program";
import type { ModuleLinks } from "./read-links";
import type { Script } from "./strip-types";
import {
  firstNameOf,
  isCall,
  isFunction,
  keyOf,
  lastNameOf,
  nodesIn,
  walk,
  withoutExport,
} from "./syntax";

/** `toolCode` holds the nodes that define tools or run their calls, which are no part of start-up. */
type File = { script: Script; links: ModuleLinks; toolCode: Set<t.Node> };
/** A statement or a function. */
type Code = { path: string; node: t.Node };
/** What running some code does. The names are local to it, and may be parameters or `this`. */
type Effects = { changes: Set<string>; reads: Set<string>; calls: Set<Code> };

export type StartUp = (
  path: string,
  statement: t.Statement,
) => Pick<CodeChunk, "startUp" | "setElsewhere">;

function nameOfFunction(node: t.Function, ancestors: t.Node[]): string | undefined {
  const parent = ancestors.at(-1);
  if (keyOf(node) === "constructor") return declaredNames(ancestors.at(-2))[0];
  const isDefault = parent?.type === "ExportDefaultDeclaration";
  const own = declaredNames(node)[0] ?? keyOf(node) ?? declaredNames(parent)[0] ?? keyOf(parent);
  return own ?? (isDefault ? DEFAULT_BINDING : undefined);
}

/** Maps each renamed import to the names under which it was declared. */
function importedNames(files: File[]): Map<string, string[]> {
  const exportsOf = new Map(
    files.map(({ script, links }) => [script.path, new Map(links.exports)]),
  );
  const names = new Map<string, string[]>();
  for (const { name, as, from, local } of files.flatMap(({ links }) => links.imports)) {
    const declared = exportsOf.get(from)?.get(name) ?? name;
    if (local && declared !== as) getOrInsert(names, as, () => []).push(declared);
  }
  return names;
}

export function analyseStartUp(files: File[]): StartUp {
  const toolCode = new Set(files.flatMap((file) => [...file.toolCode]));
  const imported = importedNames(files);
  const spellings = (name = ""): string[] => [name, ...(imported.get(name) ?? [])];
  const functions = new Map<string, Code[]>();
  const assigned = new Set<string | undefined>();
  for (const { path, ast } of files.map(({ script }) => script)) {
    walk(ast, (node, ancestors) => {
      if (toolCode.has(node)) return false;
      if (node.type === "AssignmentExpression") assigned.add(firstNameOf(node.left));
      const name = isFunction(node) && nameOfFunction(node, ancestors);
      if (name) getOrInsert(functions, name, () => []).push({ path, node });
      return true;
    });
  }
  const functionsAt = (node: t.Node): Code[] =>
    spellings(lastNameOf(node)).flatMap((name) => functions.get(name) ?? []);

  const known = new Map<t.Node, Effects>();
  function effectsOf(root: t.Node): Effects {
    const before = known.get(root);
    if (before) return before;
    const effects: Effects = { changes: new Set(), reads: new Set(), calls: new Set() };
    known.set(root, effects);
    function change(target: t.Node | undefined): void {
      const pattern = target && (firstNameOf(target) ?? declaredNames(target));
      for (const name of [pattern ?? []].flat()) effects.changes.add(name);
      if (target && isOfThis(target)) effects.changes.add("this");
    }
    function follow({ callee, arguments: given }: t.CallExpression | t.NewExpression): void {
      for (const called of functionsAt(callee)) {
        effects.calls.add(called);
        const { changes } = effectsOf(called.node);
        if (changes.has("this") && callee.type === "MemberExpression") change(callee.object);
        for (const [at, parameter] of (called.node as t.Function).params.entries()) {
          if (declaredNames(parameter).some((name) => changes.has(name))) change(given[at]);
        }
      }
    }
    walk(root, (node, ancestors) => {
      const parent = ancestors.at(-1);
      // A function that is only stored does not run. One that is passed to a call may run.
      const mayRun = node === root || (isCall(parent) && !changedBy(parent));
      if (toolCode.has(node) || (isFunction(node) && !mayRun)) return false;
      change(changedBy(node));
      if (isCall(node)) follow(node);
      if (node.type === "Import") effects.reads.add("import");
      if (node.type === "Identifier") {
        effects.reads.add(node.name);
        for (const called of mayRun ? functionsAt(node) : []) effects.calls.add(called);
      }
      return true;
    });
    return effects;
  }

  const freeIn = memoized((node: t.Node) => new Set(freeNames(node)));
  function variables(reached: Code[], kind: "changes" | "reads"): Variable[] {
    return reached.flatMap(({ path, node }) => {
      const names = [...effectsOf(node)[kind]].filter((name) => name !== "this");

      return names.filter((name) => freeIn(node).has(name)).map((name): Variable => [path, name]);
    });
  }

  function startUpOf(path: string, node: t.Statement): CodeChunk["startUp"] {
    const reached = new Set<Code>([{ path, node }]);
    // The loop also visits the functions that it adds.
    for (const code of reached)
      for (const called of effectsOf(code.node).calls) reached.add(called);
    const changes = variables([...reached], "changes");
    return changes.length > 0 ? { changes, reads: variables([...reached], "reads") } : undefined;
  }

  let assignedByTools: Set<string> | undefined;
  function emptyVariablesOf(statement: t.Node): string[] | undefined {
    if (statement.type !== "VariableDeclaration") return undefined;
    const empty = statement.declarations
      .filter(
        ({ init }) => !init || init.type === "NullLiteral" || lastNameOf(init) === "undefined",
      )
      .flatMap(declaredNames)
      .filter((name) => assigned.has(name));
    if (empty.length === 0) return undefined;
    assignedByTools ??= namesAssignedFrom(toolCode, files, spellings);
    return empty.filter((name) => !assignedByTools?.has(name));
  }

  return (path, statement) => {
    const declaration = withoutExport(statement);
    if (isFunction(declaration)) return {};
    return { startUp: startUpOf(path, statement), setElsewhere: emptyVariablesOf(declaration) };
  };
}

function isOfThis(node: t.Node): boolean {
  return node.type === "MemberExpression" ? isOfThis(node.object) : node.type === "ThisExpression";
}

// A syntax tree is shared by the groups of a folder, and so are these.
const identifiersIn = memoized((root: t.Node) => [
  ...new Set(nodesIn(root).flatMap((node) => (node.type === "Identifier" ? node.name : []))),
]);
const assignedIn = memoized(assignedNames);

/** Every name assigned in these nodes, or in the top-level declarations that they use. */
function namesAssignedFrom(
  nodes: Set<t.Node>,
  files: File[],
  spellings: (name: string) => string[],
): Set<string> {
  const statements = files.flatMap(({ script }) => script.ast.body);
  const declarations = groupByEach(statements, (statement) =>
    statement.type === "ExportDefaultDeclaration"
      ? [DEFAULT_BINDING, ...declaredNames(statement.declaration)]
      : declaredNames(statement),
  );
  const reached = new Set(nodes);
  for (const root of reached) {
    const names = identifiersIn(root).flatMap((name) => spellings(name));
    for (const next of names.flatMap((name) => declarations.get(name) ?? [])) reached.add(next);
  }
  return new Set([...reached].flatMap(assignedIn));
}
