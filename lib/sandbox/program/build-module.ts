import { posix } from "node:path";
import type * as t from "@babel/types";
import type MagicString from "magic-string";
import { getOrInsert, memoized } from "@/lib/utils/collections";
import { defaultFor } from "./assume-defaults";
import type { FoundRoute } from "./find-routes";
import { type DefinitionSite, findAliases, labelOf } from "./find-sites";
import { instrument } from "./instrument";
import { changedNames, declaredNames, parameterNames, statementsOf, usesOf } from "./names";
import {
  type Block,
  type CodeChunk,
  type CompiledSite,
  DEFAULT_BINDING,
  HOOKS,
  type Module,
} from "./program";
import { type ModuleLinks, requiredBy } from "./read-links";
import type { StartUp } from "./start-up";
import type { Script } from "./strip-types";
import { isFunction, keyOf, lastNameOf, lineOf, rangeOf, textOf, withoutExport } from "./syntax";

const namesIn = memoized((node: t.Node) => ({ uses: usesOf(node), changes: changedNames(node) }));

function chunkOf(code: MagicString, node: t.Node, declares: string[] = []): CodeChunk {
  const { start, end } = rangeOf(node);
  return {
    code: code.slice(start, end),
    line: lineOf(node),
    declares,
    uses: namesIn(node).uses.filter((name) => !declares.includes(name)),
    changes: namesIn(node).changes,
  };
}

function assignment(code: MagicString, name: string, value: t.Node): CodeChunk {
  const chunk = chunkOf(code, value, [name]);
  return { ...chunk, code: `${name} = ${chunk.code}` };
}

/** Declarations become assignments, because the VM stores a scope's variables in an object. */
function chunksOf(code: MagicString, node: t.Node): CodeChunk[] {
  switch (node.type) {
    case "ImportDeclaration":
    case "ExportAllDeclaration":
    case "EmptyStatement":
      return [];
    case "ExportNamedDeclaration":
      return node.declaration ? chunksOf(code, node.declaration) : [];
    case "ExportDefaultDeclaration":
      return [
        assignment(code, declaredNames(node.declaration)[0] ?? DEFAULT_BINDING, node.declaration),
      ];
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return declaredNames(node).map((name) => assignment(code, name, node));
    case "VariableDeclaration":
      return node.declarations.map((declarator) => {
        const chunk = chunkOf(code, declarator, declaredNames(declarator));
        return { ...chunk, code: `(${chunk.code}${declarator.init ? "" : " = undefined"})` };
      });
    default:
      return [chunkOf(code, node)];
  }
}

function isHoisted(node: t.Statement): boolean {
  return withoutExport(node).type === "FunctionDeclaration";
}

function functionsFirst(statements: t.Statement[]): t.Statement[] {
  return [...statements.filter(isHoisted), ...statements.filter((node) => !isHoisted(node))];
}

function withoutRequires(node: t.Statement): t.Statement {
  if (node.type !== "VariableDeclaration") return node;
  return { ...node, declarations: node.declarations.filter((one) => !requiredBy(one)) };
}

/** Runs the parameters' defaults, and also the statements that change what the block declares. */
function assumedBlockOf(
  code: MagicString,
  node: t.Node,
  holdsSite: (node: t.Node) => boolean,
): Block {
  const parameters = (isFunction(node) ? node.params : []).flatMap((parameter) => {
    const value = defaultFor(parameter, node as t.Function);
    if (value === undefined) return [];
    const chunk = chunkOf(code, parameter, declaredNames(parameter));
    return { ...chunk, code: `(${chunk.code}${value})` };
  });
  const statements = functionsFirst(statementsOf(node));
  const declared = new Set(statements.flatMap(declaredNames));
  const changesBlock = (statement: t.Statement): boolean =>
    changedNames(statement).some((name) => declared.has(name)) &&
    !/While/.test(statement.type) &&
    !holdsSite(statement);
  const chunks = statements
    .filter((statement) => declaredNames(statement).length > 0 || changesBlock(statement))
    .flatMap((statement) => chunksOf(code, statement));
  return { unknown: parameterNames(node), chunks: [...parameters, ...chunks] };
}

function blockOf(code: MagicString, node: t.Node): Block {
  const statements = statementsOf(node);
  const declared = new Set(statements.flatMap(declaredNames));
  // Only declarations are run, so what other statements would have changed is not known.
  const changed = statements.flatMap(changedNames).filter((name) => declared.has(name));
  const chunks = functionsFirst(statements)
    .filter((statement) => declaredNames(statement).length > 0)
    .flatMap((statement) => chunksOf(code, statement))
    .filter(({ declares }) => !declares.some((name) => changed.includes(name)));
  return { unknown: [...parameterNames(node), ...changed], chunks };
}

/** These names, and all names that their declarations in the blocks use, directly or not. */
function reachedFrom(names: string[], blocks: Block[]): Set<string> {
  const reached = new Set(names);
  const chunks = blocks.flatMap((block) => block.chunks);
  for (const name of reached) {
    for (const { declares, changes, uses } of chunks) {
      if ((declares.length > 0 ? declares : changes).includes(name))
        for (const used of uses) reached.add(used);
    }
  }
  return reached;
}

/** The names that a tool class uses. If its constructor takes arguments, it needs the real `this`. */
function classUses(node: t.Node): string[] {
  if (node.type !== "ClassDeclaration") return [];
  const takesArguments = node.body.body.some(
    (member) =>
      member.type === "ClassMethod" && member.kind === "constructor" && member.params.length > 0,
  );
  return takesArguments ? ["this"] : usesOf(node.body);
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

function ownerOf({ ancestors }: DefinitionSite, path: string): string {
  const depth = ancestors.findLastIndex(isFunction);
  const owner = ancestors[depth];
  const name =
    owner && (declaredNames(owner)[0] ?? keyOf(owner) ?? labelOf(ancestors.slice(0, depth)));
  return name ?? posix.parse(path).name;
}

type File = {
  script: Script;
  links: ModuleLinks;
  found: Map<number, DefinitionSite>;
  routes: FoundRoute[];
  factoryCalls: DefinitionSite[];
  assumesDefaults: boolean;
};

export function buildModule(file: File, startUp: StartUp): Module {
  const { script, links, found, routes, factoryCalls, assumesDefaults } = file;
  const holders = new Set([...found.values()].flatMap(({ ancestors }) => ancestors));
  const code = instrument(script, found, factoryCalls);
  const blocks = new Map<t.Node, Block & { index: number }>();
  const needed = new Set<string>();

  function blockAt(node: t.Node): Block & { index: number } {
    return getOrInsert(blocks, node, () => ({
      ...(assumesDefaults
        ? assumedBlockOf(code, node, (one) => holders.has(one))
        : blockOf(code, node)),
      index: blocks.size,
    }));
  }

  function toSite([index, site]: [number, DefinitionSite]): CompiledSite {
    const around = scopesAmong(site.ancestors).map(blockAt);
    const chunk = chunkOf(code, site.node);
    if (site.kind === "class") chunk.code = `${HOOKS}.define(${index})(new (${chunk.code})())`;
    const loopAt = site.ancestors.findLastIndex(isLoop);
    const loopNode = site.ancestors[loopAt];
    const loop = loopNode && {
      depth: scopesAmong(site.ancestors.slice(0, loopAt)).length,
      chunk: chunkOf(code, loopNode),
    };
    const usedBy = (node?: t.Node): string[] => [...reachedFrom(node ? usesOf(node) : [], around)];
    const handlerUses = site.kind === "class" ? classUses(site.node) : usedBy(site.handler);
    const uses = [
      ...reachedFrom([...chunk.uses, ...(loop?.chunk.uses ?? []), ...handlerUses], around),
    ];
    for (const name of uses) needed.add(name);
    const isLocal = (name: string): boolean =>
      name === "this" ||
      around.some(
        ({ unknown, chunks }) =>
          unknown.includes(name) || chunks.some(({ declares }) => declares.includes(name)),
      );
    return {
      index,
      line: lineOf(site.node),
      kind: site.kind,
      callee: site.callee,
      calleeFrom: links.imports.find(({ name }) => name === site.callee)?.from,
      label: site.label,
      isNamedByKey: site.isNamedByKey,
      key: site.key,
      isOmitted: site.isOmitted,
      owner: ownerOf(site, script.path),
      writtenName: site.name && textOf(site.name),
      writtenDescription: /Literal$|^BinaryExpression$/.test(site.description?.type ?? ""),
      schemaUses: usedBy(site.schema),
      handlerUses,
      locals: uses.filter(isLocal),
      blocks: around.map((block) => block.index),
      chunk,
      // A loop at the top level has already run with the module.
      loop: loop?.depth ? loop : undefined,
    };
  }

  const inFunctions = factoryCalls.filter(
    ({ ancestors, isOmitted }) => assumesDefaults && !isOmitted && ancestors.some(isFunction),
  );
  const sites = [...found, ...inFunctions.map((call): [number, DefinitionSite] => [-1, call])].map(
    toSite,
  );
  const routers = [...new Set(routes.map(({ node }) => node))];
  const bindingOf = (node: t.Node): string => `${HOOKS}Router${routers.indexOf(node)}`;
  return {
    path: script.path,
    ...links,
    chunks: [
      ...functionsFirst(script.ast.body).flatMap((node) =>
        chunksOf(code, withoutRequires(node)).map((chunk) => ({
          ...chunk,
          ...startUp(script.path, node),
          isHoisted: isHoisted(node) || undefined,
        })),
      ),
      // Each router is copied, since the statement around it may need a server that is missing.
      ...routers.map((node) => ({ ...assignment(code, bindingOf(node), node), uses: [] })),
    ],
    routes: routes.map(({ node, ...route }) => ({ ...route, binding: bindingOf(node) })),
    blocks: [...blocks.values()].map(({ unknown, chunks }) => ({
      unknown,
      chunks: chunks.filter(({ declares, changes }) =>
        (declares.length > 0 ? declares : changes).some((name) => needed.has(name)),
      ),
    })),
    sites,
    aliases: findAliases(script.ast).map(({ binding, key }) => [binding, key]),
  };
}
