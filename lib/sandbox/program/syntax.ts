import { parse } from "@babel/parser";
import type * as t from "@babel/types";

type Range = { start: number; end: number };

export function parseCode(text: string, plugins: ("typescript" | "jsx")[] = []): t.Program {
  return parse(text, {
    sourceType: "module",
    plugins: [...plugins, "decorators-legacy"],
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    // A name declared twice, as when two snippets are pasted, must not stop the file from loading.
    errorRecovery: true,
  }).program;
}

/** JSX and `<T>value` casts cannot both be parsed, and pasted code has no file extension. */
export function withEitherSyntax<Result>(read: (jsx: boolean) => Result): Result {
  try {
    return read(false);
  } catch (error) {
    try {
      return read(true);
    } catch {
      throw error;
    }
  }
}

export function parseTypeScript(text: string): t.Program {
  return withEitherSyntax((jsx) => parseCode(text, jsx ? ["typescript", "jsx"] : ["typescript"]));
}

/** For callers that can ignore syntax errors, because compiling the source reports them. */
export function tryParseTypeScript(text: string): t.Program | undefined {
  try {
    return parseTypeScript(text);
  } catch {
    return undefined;
  }
}

export function rangeOf(node: t.Node): Range {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

export function lineOf(node: t.Node): number {
  return node.loc?.start.line ?? 1;
}

export function childrenOf(node: t.Node): t.Node[] {
  const children: t.Node[] = [];
  for (const value of Object.values(node)) {
    if (typeof value !== "object" || value === null) continue;
    if (Array.isArray(value)) {
      for (const item of value) if (item?.type) children.push(item);
    } else if (value.type) children.push(value);
  }
  return children;
}

/** Visits parents before children. Returning false skips a node's children. */
export function walk(root: t.Node, visit: (node: t.Node, ancestors: t.Node[]) => unknown): void {
  const ancestors: t.Node[] = [];
  function enter(node: t.Node): void {
    if (visit(node, ancestors) === false) return;
    ancestors.push(node);
    for (const child of childrenOf(node)) enter(child);
    ancestors.pop();
  }
  enter(root);
}

/** The nodes of a tree, parents first. It leaves out the children of nodes that `stopsAt` accepts. */
export function nodesIn(root: t.Node, stopsAt?: (node: t.Node) => boolean): t.Node[] {
  const nodes: t.Node[] = [];
  walk(root, (node) => nodes.push(node) && !stopsAt?.(node));
  return nodes;
}

export function isFunction(node: t.Node): node is t.Function {
  return "params" in node && "body" in node;
}

export function isCall(node: t.Node | undefined): node is t.CallExpression | t.NewExpression {
  return node?.type === "CallExpression" || node?.type === "NewExpression";
}

export function isTypeWrapper(
  node: t.Node,
): node is t.TSAsExpression | t.TSSatisfiesExpression | t.TSNonNullExpression | t.TSTypeAssertion {
  return /^TS(AsExpression|SatisfiesExpression|NonNullExpression|TypeAssertion)$/.test(node.type);
}

/** The expression under `as const`, `satisfies` and the like. */
export function unwrap(node: t.Node): t.Node {
  return isTypeWrapper(node) ? unwrap(node.expression) : node;
}

export function nameOf(node: t.Node | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  return node ? textOf(node) : undefined;
}

/** The value of a string literal, or of a template literal without expressions. */
export function textOf(node: t.Node): string | undefined {
  if (node.type === "StringLiteral") return node.value;
  if (node.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

export function keyOf(node: t.Node | undefined): string | undefined {
  if (!node || !("key" in node)) return undefined;
  return "computed" in node && node.computed ? textOf(node.key) : nameOf(node.key);
}

/** The last name in `a.b.c`. */
export function lastNameOf(node: t.Node): string | undefined {
  if (node.type !== "MemberExpression") return node.type === "Identifier" ? node.name : undefined;
  return node.computed ? textOf(node.property) : nameOf(node.property);
}

/** The first name in `a.b.c`. */
export function firstNameOf(node: t.Node): string | undefined {
  if (node.type === "MemberExpression") return firstNameOf(node.object);
  return node.type === "Identifier" ? node.name : undefined;
}

export type ObjectMember = t.ObjectProperty | t.ObjectMethod;

export function memberOf(
  object: t.ObjectExpression,
  keys: readonly string[],
): ObjectMember | undefined {
  for (const key of keys) {
    const member = object.properties.findLast((property) => keyOf(property) === key);
    if (member && member.type !== "SpreadElement") return member;
  }
  return undefined;
}

/** A member's value; a method is its own value. */
export function memberValue(
  object: t.ObjectExpression,
  keys: readonly string[],
): t.Node | undefined {
  const member = memberOf(object, keys);
  return member?.type === "ObjectProperty" ? unwrap(member.value) : member;
}

/** The declaration inside an `export` statement, or else the statement itself. */
export function withoutExport(statement: t.Statement): t.Node {
  return ("declaration" in statement && statement.declaration) || statement;
}

/** The values and functions declared at the top of a file, by name. */
export function constantsOf(program: t.Program): Map<string, t.Node> {
  const constants = new Map<string, t.Node>();
  for (const node of program.body.map(withoutExport)) {
    if (node.type === "FunctionDeclaration" && node.id) constants.set(node.id.name, node);
    for (const { id, init } of node.type === "VariableDeclaration" ? node.declarations : []) {
      if (id.type === "Identifier" && init) constants.set(id.name, init);
    }
  }
  return constants;
}
