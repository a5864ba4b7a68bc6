import type * as t from "@babel/types";
import MagicString from "magic-string";
import type { DefinitionSite } from "./find-sites";
import { awaits, freeNames } from "./names";
import { HOOKS, TOOL_KEYS } from "./program";
import type { Script } from "./strip-types";
import { isCall, isFunction, keyOf, memberOf, rangeOf, walk } from "./syntax";

/** Wraps one part of a tool so that its failure does not affect the other parts. */
function isolate(code: MagicString, node: t.Node, prefix = ""): void {
  const cannotFail = isFunction(node) || node.type === "StringLiteral";
  if (cannotFail || node.type === "SpreadElement" || awaits(node)) return;
  const { start, end } = rangeOf(node);
  code.appendRight(start, `${prefix}${HOOKS}.part(() => (`).appendLeft(end, "))");
}

function isolateMembers(code: MagicString, object: t.ObjectExpression): void {
  for (const member of object.properties) {
    if (member.type !== "ObjectProperty") continue;
    isolate(code, member.value, member.shorthand ? `${keyOf(member)}: ` : "");
  }
}

function replace(code: MagicString, start: number, end: number, text: string): void {
  const lineBreaks = code.original.slice(start, end).replace(/[^\n]/g, "");
  code.update(start, end, text + lineBreaks);
}

/**
 * In `const config = { key: process.env.KEY, limit: 10 }`, lets only `key` fail. The same goes for
 * the `handler` of an object that holds the parts of a tool under keys of its own.
 */
function isolateSettings(code: MagicString, script: Script, sites: DefinitionSite[]): void {
  const taken = new Set(sites.flatMap(({ node, ancestors }) => [node, ...ancestors]));
  walk(script.ast, (node) => {
    if (node.type !== "VariableDeclarator")
      return /^(Program|ExportNamed|Variable)/.test(node.type);
    const { init } = node;
    if (init?.type !== "ObjectExpression" || taken.has(init)) return false;
    const handler = memberOf(init, TOOL_KEYS.name) && memberOf(init, TOOL_KEYS.handler);
    if (!handler && !script.code.includes("process.env")) return false;
    const { start, end } = rangeOf(init);
    code.prependRight(start, `${HOOKS}.withParts(`).appendLeft(end, ")");
    for (const member of init.properties) {
      if (member.type !== "ObjectProperty") continue;
      if (member === handler)
        isolate(code, member.value, member.shorthand ? `${keyOf(member)}: ` : "");
      else if (!member.shorthand && freeNames(member.value).includes("process"))
        isolate(code, member.value);
    }
    return false;
  });
}

/** Rewrites each definition site to call the VM's hooks. Line numbers stay the same. */
export function instrument(
  script: Script,
  sites: Map<number, DefinitionSite>,
  factoryCalls: DefinitionSite[],
): MagicString {
  const code = new MagicString(script.code);
  for (const [index, { kind, node, config }] of sites) {
    const { start, end } = rangeOf(node);
    const report = `${HOOKS}.define(${index})`;
    if (config) isolateMembers(code, config);
    if (node.type === "ClassDeclaration" && node.superClass) {
      replace(code, rangeOf(node.superClass).start, rangeOf(node.superClass).end, "Object");
    } else if (kind === "call" && isCall(node)) {
      for (const argument of node.arguments) if (argument !== config) isolate(code, argument);
      replace(code, start, rangeOf(node.callee).end, report);
    } else {
      if (kind === "schema") isolate(code, node);
      code.prependRight(start, `${report}(`).appendLeft(end, ")");
    }
  }
  for (const { node, key, label, isOmitted } of factoryCalls) {
    const { start, end } = rangeOf(node);
    const about = JSON.stringify({ key, label, isOmitted });
    code.prependRight(start, `${HOOKS}.factory(${about}, () => `).appendLeft(end, ")");
  }
  isolateSettings(code, script, [...sites.values()]);
  if (script.code.includes("import.meta")) {
    walk(script.ast, (node) => {
      if (node.type !== "MetaProperty" || node.meta.name !== "import") return;
      replace(code, rangeOf(node).start, rangeOf(node).end, `${HOOKS}.importMeta`);
    });
  }
  return code;
}
