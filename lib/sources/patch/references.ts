import type * as t from "@babel/types";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { declaredNames, parameterNames, statementsOf } from "@/lib/sandbox/program/names";
import { isFunction, lastNameOf } from "@/lib/sandbox/program/syntax";
import type { Code } from "./code";

/** The name of the variable or factory that holds nothing but this site's tool. */
export function holderOf({ ancestors, kind }: DefinitionSite): t.Identifier | undefined {
  const depth = ancestors.findLastIndex((node) =>
    /^(VariableDeclarator|FunctionDeclaration)$/.test(node.type),
  );
  const holder = ancestors[depth];
  const between = ancestors
    .slice(depth + 1)
    .filter(({ type }) => /^(Array|Object)Expression$/.test(type));
  // The one object that may lie between is OpenAI's `{ type, function }`.
  const isWrapped =
    kind === "object" &&
    between.length === 1 &&
    between[0]?.type === "ObjectExpression" &&
    between[0].properties.length === 2;
  if (between.length > 0 && !isWrapped) return undefined;
  return holder && "id" in holder && holder.id?.type === "Identifier" ? holder.id : undefined;
}

function scopeOf(code: Code, node: t.Node, name: string): t.Node {
  const parent = code.parentOf(node);
  const isOwnName = parent && isFunction(parent) && "id" in parent && parent.id === node;
  if (!parent) return node;
  const binds = [
    ...(isOwnName ? [] : parameterNames(parent)),
    ...statementsOf(parent).flatMap(declaredNames),
  ];
  return binds.includes(name) ? parent : scopeOf(code, parent, name);
}

function isReference(code: Code, node: t.Identifier): boolean {
  const parent = code.parentOf(node);
  if (parent?.type === "ImportSpecifier") return parent.imported === node;
  if (parent?.type === "ExportSpecifier") return parent.local === node;
  if (!parent || !("computed" in parent) || parent.computed) return true;
  return ("key" in parent ? parent.key : parent.property) !== node;
}

/** Every identifier that means this binding, in its own file and in those that import it. */
export function referencesTo(code: Code, binding: t.Identifier): t.Identifier[] {
  const { name } = binding;
  const home = code.fileOf(binding);
  const scope = scopeOf(code, binding, name);
  return code.files.flatMap((file) => {
    const isImported = file.links.imports.some((entry) => entry.local && entry.name === name);
    if (file !== home && !isImported) return [];
    return file.nodes.filter(
      (node): node is t.Identifier =>
        node.type === "Identifier" &&
        node.name === name &&
        isReference(code, node) &&
        scopeOf(code, node, name) === (file === home ? scope : file.ast),
    );
  });
}

/** Every place that reads the same constant or function as `node` does. */
export function usesOfConstant(code: Code, node: t.Node): t.Node[] {
  const target = code.follow(node);
  if (!target) return [];
  const imports = code.files.flatMap(({ links }) => links.imports);
  const name = lastNameOf(node);
  const exported = imports.find(({ as }) => as === name)?.name ?? name;
  const aliases = imports.filter((one) => one.name === exported).map(({ as }) => as);
  const names = new Set([name, exported, ...aliases]);
  function isUse(other: t.Node): boolean {
    const parent = code.parentOf(other);
    const declares =
      !parent || parent.type.endsWith("Specifier") || ("id" in parent && parent.id === other);
    return !declares && (other.type !== "Identifier" || isReference(code, other));
  }
  return code.nodes.filter(
    (other) => names.has(lastNameOf(other)) && isUse(other) && code.follow(other) === target,
  );
}

/** Whether a name already means something at the top of any of the files. */
export function isTaken(code: Code, name: string): boolean {
  return code.nodes.some(
    (node) =>
      node.type === "Identifier" &&
      node.name === name &&
      isReference(code, node) &&
      scopeOf(code, node, name) === code.fileOf(node).ast,
  );
}
