// The places in code that pick a tool by its name, apart from the tool's own definition.

import type * as t from "@babel/types";
import {
  childrenOf,
  keyOf,
  lastNameOf,
  lineOf,
  nameOf,
  textOf,
  unwrap,
} from "@/lib/sandbox/program/syntax";
import type { Code } from "./code";

/**
 * `list` offers the tool, as `activeTools` does. `stop` is `hasToolCall`. `use` needs the tool to
 * exist, as `toolChoice` and `callTool` do. `test` compares a call's name with it.
 */
type Role = "list" | "stop" | "use" | "test";

/** `literal` is where the name is written: `node` itself, or the constant that `node` reads. */
export type ToolMention = { role: Role; node: t.Node; literal: t.Node };

const LISTS = /(active|allowed|enabled)_?tools$|(tool|function)_?names$/i;
const USES = /^(tool_?choice|function_call|fallback|dependsOn)$/i;
const NAME_KEYS = /^(name|tool|toolName|function)$/;
const HOLDS_NAMES = /^(StringLiteral|TemplateLiteral|Identifier|(Array|Conditional)Expression)$/;

/** The expressions under a node in which names of tools are expected, with their role. */
function namesExpectedIn(code: Code, node: t.Node): [Role, t.Node[]] | undefined {
  const isAboutTool = (subject: t.Node): boolean =>
    /tool|(call|function|params|block|request)\w*\??\.name|^(\w+\.)?(function_?|fn_?)?name$/i.test(
      code.sourceOf(subject),
    );
  if (node.type === "ObjectProperty" || node.type === "VariableDeclarator") {
    const isProperty = node.type === "ObjectProperty";
    const [label = "", value] = isProperty
      ? [keyOf(node), node.value]
      : [nameOf(node.id), node.init];
    const role = LISTS.test(label) ? "list" : USES.test(label) ? "use" : undefined;
    return role && value ? [role, [value]] : undefined;
  }
  if (node.type === "SwitchStatement" && isAboutTool(node.discriminant)) {
    return ["test", node.cases.flatMap(({ test }) => test ?? [])];
  }
  if (node.type === "BinaryExpression" && /^[=!]=/.test(node.operator)) {
    if (!textOf(node.left) && isAboutTool(node.left)) return ["test", [node.right]];
    return !textOf(node.right) && isAboutTool(node.right) ? ["test", [node.left]] : undefined;
  }
  if (node.type !== "CallExpression" || !node.arguments[0]) return undefined;
  const callee = lastNameOf(node.callee) ?? "";
  if (callee === "hasToolCall") return ["stop", node.arguments];
  if (callee === "callTool") return ["use", [node.arguments[0]]];
  const isLookUp = /^(includes|has)$/.test(callee) && isAboutTool(node.arguments[0]);
  return isLookUp && node.callee.type === "MemberExpression"
    ? ["test", [node.callee.object]]
    : undefined;
}

export function mentionsOf(code: Code, name: string): ToolMention[] {
  const mentions = new Map<t.Node, ToolMention>();
  function visit(role: Role, given: t.Node, seen: Set<t.Node>): void {
    const node = unwrap(given);
    if (seen.has(node)) return;
    seen.add(node);
    const target = code.follow(node);
    const literal = target ?? node;
    if (textOf(literal) === name) {
      if (!mentions.has(node)) mentions.set(node, { role, node, literal });
    } else if (target) {
      const isChoice = role === "use" && target.type === "ObjectExpression";
      if (isChoice || HOLDS_NAMES.test(target.type)) visit(role, target, seen);
    } else if (node.type === "ObjectProperty") {
      if (NAME_KEYS.test(keyOf(node) ?? "")) visit(role, node.value, seen);
    } else for (const child of childrenOf(node)) visit(role, child, seen);
  }
  for (const node of code.nodes) {
    const [role, values = []] = namesExpectedIn(code, node) ?? [];
    for (const value of values) if (role) visit(role, value, new Set());
  }
  return [...mentions.values()];
}

export function placeOf(code: Code, node: t.Node): string {
  return `${code.fileOf(node).path}:${lineOf(node)}`;
}
