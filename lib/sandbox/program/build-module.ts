import { posix } from "node:path";
import type * as t from "@babel/types";
import type MagicString from "magic-string";
import type { FoundRoute } from "./find-routes";
import { type FoundSite, findAliases, labelOf } from "./find-sites";
import { instrument } from "./instrument";
import { changedNames, declaredNames, parameterNames, statementsOf, usesOf } from "./names";
import { type Block, DEFAULT_BINDING, HOOKS, type Module, type Piece, type Site } from "./program";
import { type Links, requiredBy } from "./read-links";
import type { StartUp } from "./start-up";
import type { Script } from "./strip-types";
import { isFunction, keyOf, lastNameOf, lineOf, rangeOf, textOf } from "./syntax";
import { classUses } from "./tool-class";

function pieceOf(code: MagicString, node: t.Node, declares: string[] = []): Piece {
  const { start, end } = rangeOf(node);
  return {
    code: code.slice(start, end),
    line: lineOf(node),
    declares,
    uses: usesOf(node).filter((name) => !declares.includes(name)),
    changes: changedNames(node),
  };
}

function assignment(code: MagicString, name: string, value: t.Node): Piece {
  const piece = pieceOf(code, value, [name]);
  return { ...piece, code: `${name} = ${piece.code}` };
}

/** Declarations become assignments, because the VM stores a scope's variables in an object. */
function piecesOf(code: MagicString, node: t.Node): Piece[] {
  switch (node.type) {
    case "ImportDeclaration":
    case "ExportAllDeclaration":
    case "EmptyStatement":
      return [];
    case "ExportNamedDeclaration":
      return node.declaration ? piecesOf(code, node.declaration) : [];
    case "ExportDefaultDeclaration":
      return [
        assignment(code, declaredNames(node.declaration)[0] ?? DEFAULT_BINDING, node.declaration),
      ];
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return declaredNames(node).map((name) => assignment(code, name, node));
    case "VariableDeclaration":
      return node.declarations.map((declarator) => {
        const piece = pieceOf(code, declarator, declaredNames(declarator));
        return { ...piece, code: `(${piece.code}${declarator.init ? "" : " = undefined"})` };
      });
    default:
      return [pieceOf(code, node)];
  }
}

function functionsFirst(statements: t.Statement[]): t.Statement[] {
  const isHoisted = (node: t.Statement): boolean =>
    (("declaration" in node && node.declaration) || node).type === "FunctionDeclaration";
  return [...statements.filter(isHoisted), ...statements.filter((node) => !isHoisted(node))];
}

function withoutRequires(node: t.Statement): t.Statement {
  if (node.type !== "VariableDeclaration") return node;
  return { ...node, declarations: node.declarations.filter((one) => !requiredBy(one)) };
}

function blockOf(code: MagicString, node: t.Node): Block {
  const statements = statementsOf(node);
  const declared = new Set(statements.flatMap(declaredNames));
  // Only declarations are run, so what other statements would have changed is not known.
  const changed = statements.flatMap(changedNames).filter((name) => declared.has(name));
  const pieces = functionsFirst(statements)
    .filter((statement) => declaredNames(statement).length > 0)
    .flatMap((statement) => piecesOf(code, statement))
    .filter(({ declares }) => !declares.some((name) => changed.includes(name)));
  return { unknown: [...parameterNames(node), ...changed], pieces };
}

/** These names, and all names that their declarations in the blocks use, directly or not. */
function reachedFrom(names: string[], blocks: Block[]): Set<string> {
  const reached = new Set(names);
  const pieces = blocks.flatMap((block) => block.pieces);
  for (const name of reached) {
    for (const { declares, uses } of pieces) {
      if (declares.includes(name)) for (const used of uses) reached.add(used);
    }
  }
  return reached;
}

function scopesAmong(ancestors: t.Node[]): t.Node[] {
  return ancestors
    .slice(1)
    .filter((node) => parameterNames(node).length + statementsOf(node).length > 0);
}

function isLoop(node: t.Node): boolean {
  if (node.type !== "CallExpression") return /^For(Of|In)?Statement$/.test(node.type);
  return /^(forEach|map|flatMap|reduce)$/.test(lastNameOf(node.callee) ?? "");
}

function ownerOf({ ancestors }: FoundSite, path: string): string {
  const depth = ancestors.findLastIndex(isFunction);
  const owner = ancestors[depth];
  const name =
    owner && (declaredNames(owner)[0] ?? keyOf(owner) ?? labelOf(ancestors.slice(0, depth)));
  return name ?? posix.parse(path).name;
}

type File = { script: Script; links: Links; found: Map<number, FoundSite>; routes: FoundRoute[] };

export function buildModule({ script, links, found, routes }: File, startUp: StartUp): Module {
  const code = instrument(script, found);
  const blocks = new Map<t.Node, Block & { index: number }>();
  const needed = new Set<string>();

  function blockAt(node: t.Node): Block & { index: number } {
    const block = blocks.get(node) ?? { ...blockOf(code, node), index: blocks.size };
    blocks.set(node, block);
    return block;
  }

  function toSite([index, site]: [number, FoundSite]): Site {
    const around = scopesAmong(site.ancestors).map(blockAt);
    const piece = pieceOf(code, site.node);
    if (site.kind === "class") piece.code = `${HOOKS}.define(${index})(new (${piece.code})())`;
    const loopAt = site.ancestors.findLastIndex(isLoop);
    const loopNode = site.ancestors[loopAt];
    const loop = loopNode && {
      depth: scopesAmong(site.ancestors.slice(0, loopAt)).length,
      piece: pieceOf(code, loopNode),
    };
    const usedBy = (node?: t.Node): string[] => [...reachedFrom(node ? usesOf(node) : [], around)];
    const handlerUses = site.kind === "class" ? classUses(site.node) : usedBy(site.handler);
    const uses = [
      ...reachedFrom([...piece.uses, ...(loop?.piece.uses ?? []), ...handlerUses], around),
    ];
    for (const name of uses) needed.add(name);
    const isLocal = (name: string): boolean =>
      name === "this" ||
      around.some(
        ({ unknown, pieces }) =>
          unknown.includes(name) || pieces.some(({ declares }) => declares.includes(name)),
      );
    return {
      index,
      line: lineOf(site.node),
      kind: site.kind,
      callee: site.callee,
      label: site.label,
      owner: ownerOf(site, script.path),
      writtenName: site.name && textOf(site.name),
      writtenDescription: /Literal$|^BinaryExpression$/.test(site.description?.type ?? ""),
      schemaUses: usedBy(site.schema),
      handlerUses,
      locals: uses.filter(isLocal),
      blocks: around.map((block) => block.index),
      piece,
      // A loop at the top level has already run with the module.
      loop: loop?.depth ? loop : undefined,
    };
  }

  const sites = [...found].map(toSite);
  const routers = [...new Set(routes.map(({ node }) => node))];
  const bindingOf = (node: t.Node): string => `${HOOKS}Router${routers.indexOf(node)}`;
  return {
    path: script.path,
    ...links,
    pieces: [
      ...functionsFirst(script.ast.body).flatMap((node) =>
        piecesOf(code, withoutRequires(node)).map((piece) => ({
          ...piece,
          ...startUp(script.path, node),
        })),
      ),
      // Each router is copied, since the statement around it may need a server that is missing.
      ...routers.map((node) => ({ ...assignment(code, bindingOf(node), node), uses: [] })),
    ],
    routes: routes.map(({ node, ...route }) => ({ ...route, binding: bindingOf(node) })),
    blocks: [...blocks.values()].map(({ unknown, pieces }) => ({
      unknown,
      pieces: pieces.filter(({ declares }) => declares.some((name) => needed.has(name))),
    })),
    sites,
    aliases: findAliases(script.ast).map(({ binding, key }) => [binding, key]),
  };
}
