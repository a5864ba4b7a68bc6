import type * as t from "@babel/types";
import { childrenOf, firstNameOf, isFunction, lastNameOf, nodesIn } from "./syntax";

const CHANGING_METHODS = new Set(["push", "unshift", "splice", "set", "add", "delete"]);

/** The names that a pattern or a declaration binds. */
export function declaredNames(node: t.Node | null | undefined): string[] {
  switch (node?.type) {
    case "Identifier":
      return [node.name];
    case "ObjectPattern":
      return node.properties.flatMap(declaredNames);
    case "ArrayPattern":
      return node.elements.flatMap(declaredNames);
    case "ObjectProperty":
      return declaredNames(node.value);
    case "AssignmentPattern":
      return declaredNames(node.left);
    case "RestElement":
      return declaredNames(node.argument);
    case "VariableDeclaration":
      return node.declarations.flatMap(declaredNames);
    case "ExportNamedDeclaration":
      return declaredNames(node.declaration);
    case "VariableDeclarator":
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return declaredNames(node.id);
    default:
      return [];
  }
}

export function statementsOf(node: t.Node): t.Statement[] {
  if (node.type === "SwitchStatement") return node.cases.flatMap(({ consequent }) => consequent);
  return node.type === "BlockStatement" || node.type === "Program" ? node.body : [];
}

/** The parameters of a function or catch clause, or the variables in the head of a loop. */
export function parameterNames(node: t.Node): string[] {
  if (isFunction(node)) return node.params.flatMap(declaredNames);
  if (node.type === "CatchClause") return declaredNames(node.param);
  const head = node.type === "ForStatement" ? node.init : "left" in node ? node.left : undefined;
  return head?.type === "VariableDeclaration" ? declaredNames(head) : [];
}

/** The names that a function, block or loop declares for the code inside it. */
export function localNames(node: t.Node): string[] {
  return [...parameterNames(node), ...statementsOf(node).flatMap(declaredNames)];
}

function boundBy(node: t.Node): string[] {
  const names = localNames(node);
  if (/^(Function|Class)/.test(node.type) && "id" in node) names.push(...declaredNames(node.id));
  const ownsThis = isFunction(node) && node.type !== "ArrowFunctionExpression";
  if (ownsThis || node.type === "ClassBody") names.push("this", "arguments");
  return names;
}

function referencesIn(node: t.Node): t.Node[] {
  if ("computed" in node && !node.computed) {
    const name = "key" in node ? node.key : node.property;
    return childrenOf(node).filter((child) => child !== name);
  }
  if ("label" in node) return childrenOf(node).filter((child) => child !== node.label);
  if (node.type === "UnaryExpression" && node.operator === "typeof") {
    return node.argument.type === "Identifier" ? [] : [node.argument];
  }
  return node.type === "MetaProperty" || node.type === "PrivateName" ? [] : childrenOf(node);
}

/** The names that code uses but does not declare. `this` and `import` count as names. */
export function freeNames(root: t.Node): string[] {
  return usesOf(root).filter((name) => !name.includes("."));
}

/** The free names, and also members read from them (`api.load`), since a name may be a module. */
export function usesOf(root: t.Node): string[] {
  const free = new Set<string>();
  const hoisted = new Set<string>();
  const scopes: string[][] = [];
  function refer(name: string, use = name): void {
    if (!scopes.some((scope) => scope.includes(name))) free.add(use);
  }
  function visit(node: t.Node): void {
    if (node.type === "Identifier") refer(node.name);
    else if (node.type === "ThisExpression") refer("this");
    else if (node.type === "Import") refer("import");
    else {
      if (node.type === "VariableDeclaration" && node.kind === "var") {
        for (const name of declaredNames(node)) hoisted.add(name);
      }
      if (node.type === "MemberExpression" && node.object.type === "Identifier" && !node.computed) {
        refer(node.object.name, `${node.object.name}.${lastNameOf(node)}`);
      }
      scopes.push(boundBy(node));
      for (const child of referencesIn(node)) visit(child);
      scopes.pop();
    }
  }
  visit(root);
  return [...free].filter((name) => !hoisted.has(name));
}

/** What an assignment, or a call such as `list.push(item)`, changes. */
export function changedBy(node: t.Node): t.Node | undefined {
  if (node.type === "AssignmentExpression") return node.left;
  if (node.type === "UpdateExpression") return node.argument;
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const method = lastNameOf(node.callee) ?? "";
  if (method === "assign" && firstNameOf(node.callee) === "Object") return node.arguments[0];
  return CHANGING_METHODS.has(method) ? node.callee.object : undefined;
}

/** The variables that a statement changes, not counting code inside its functions. */
export function changedNames(statement: t.Node): string[] {
  const targets = nodesIn(statement, isFunction).flatMap((node) => changedBy(node) ?? []);
  return [...new Set(targets.flatMap((target) => firstNameOf(target) ?? []))];
}

export function awaits(root: t.Node): boolean {
  return nodesIn(root, isFunction).some(({ type }) => /^(Await|Yield)Expression$/.test(type));
}

/** The variables that are assigned anywhere in a node, also inside its functions. */
export function assignedNames(root: t.Node): string[] {
  const assignments = nodesIn(root).filter((node) => node.type === "AssignmentExpression");
  return assignments.flatMap(({ left }) => declaredNames(left));
}
