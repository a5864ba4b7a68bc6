// Reads the values that can be known from the syntax alone.
import type * as t from "@babel/types";
import { TEXT_FILE } from "@/lib/domain/imports";
import {
  isFunction,
  lastNameOf,
  memberValue,
  nodesIn,
  rangeOf,
  textOf,
} from "@/lib/sandbox/program/syntax";
import { type Binding, inside, type Located, type ModuleGraph } from "./module-graph";

const MOST_STEPS = 30;

/** `isExact` is false if it has parts that only the running application knows. */
export type StaticText = { text: string; isExact: boolean };

/** The binding behind `name`, `module.name` or `this.name`. */
export function bindingOf(at: Located, graph: ModuleGraph): Binding | undefined {
  const { node } = at;
  if (node.type === "Identifier") return graph.lookUp(node.name, at);
  const member = node.type === "MemberExpression" && lastNameOf(node);
  if (!member) return undefined;
  if (node.object.type === "ThisExpression") return graph.lookUpField(member, at);
  if (node.object.type !== "Identifier") return undefined;
  const binding = graph.lookUp(node.object.name, at, member);
  return binding.isMember ? binding : undefined;
}

/** The expression that a name or a member stands for, as far as it can be followed. */
export function followed(at: Located, graph: ModuleGraph, steps = 0): Located {
  if (steps > MOST_STEPS) return at;
  const { node } = at;
  let [next] = bindingOf(at, graph)?.values ?? [];
  if (!next && node.type === "MemberExpression")
    next = memberAt(followed(inside(at, node.object), graph, steps + 1), [lastNameOf(node) ?? ""]);
  return next ? followed(next, graph, steps + 1) : at;
}

export function memberAt(at: Located | undefined, keys: string[]): Located | undefined {
  const value = at?.node.type === "ObjectExpression" && memberValue(at.node, keys);
  return value ? inside(at, value) : undefined;
}

function joined(parts: StaticText[], separator = ""): StaticText {
  return {
    text: parts.map(({ text }) => text).join(separator),
    isExact: parts.every(({ isExact }) => isExact),
  };
}

function unindented(text: string): string {
  const widths = Array.from(text.matchAll(/\n([ \t]*)\S/g), ([, indent = ""]) => indent.length);
  const common = widths.length > 0 ? Math.min(...widths) : 0;
  return text.replace(new RegExp(`\\n[ \\t]{${common}}`, "g"), "\n").trim();
}

/** The text of an expression. A part that cannot be known is written as `${code}`. */
export function staticText(given: Located, graph: ModuleGraph, steps = 0): StaticText | undefined {
  if (steps > MOST_STEPS) return undefined;
  const at = followed(given, graph);
  const { node, file } = at;
  const read = (inner: t.Node, from = at): StaticText | undefined =>
    staticText(inside(from, inner), graph, steps + 1);
  const part = (inner: t.Node, from = at): StaticText => {
    const { start, end } = rangeOf(inner);
    return read(inner, from) ?? { text: `\${${from.file.code.slice(start, end)}}`, isExact: false };
  };
  const guessed = (one?: StaticText): StaticText | undefined => one && { ...one, isExact: false };

  if (isFunction(node)) {
    if (node.body.type !== "BlockStatement") return read(node.body);
    const results = nodesIn(node.body, isFunction).flatMap((one) =>
      one.type === "ReturnStatement" && one.argument ? one.argument : [],
    );
    const last = results.at(-1);
    const result = last && read(last, inside(at, node.body));
    return results.length > 1 ? guessed(result) : result;
  }
  switch (node.type) {
    case "Program":
      return TEXT_FILE.test(file.path) ? { text: file.text, isExact: true } : undefined;
    case "StringLiteral":
    case "NumericLiteral":
      return { text: `${node.value}`, isExact: true };
    case "TemplateLiteral":
      return joined(
        node.quasis.flatMap(({ value }, index) => {
          const hole = node.expressions[index];
          return [
            { text: value.cooked ?? value.raw, isExact: true },
            ...(hole ? [part(hole)] : []),
          ];
        }),
      );
    case "TaggedTemplateExpression": {
      // The tags that are used on prose, such as `dedent`, remove its indentation.
      const written = read(node.quasi);
      return written && { text: unindented(written.text), isExact: false };
    }
    case "BinaryExpression":
      return node.operator === "+" ? joined([part(node.left), part(node.right)]) : undefined;
    case "LogicalExpression":
      return guessed(read(node.left) ?? read(node.right));
    case "CallExpression": {
      const { callee, arguments: given } = node;
      const method = callee.type === "MemberExpression" ? lastNameOf(callee) : undefined;
      if (callee.type !== "MemberExpression" || !/^(trim|join|replace(All)?)$/.test(method ?? ""))
        return read(callee);
      const list = followed(inside(at, callee.object), graph);
      if (list.node.type === "ArrayExpression") {
        const items = list.node.elements.flatMap((item) => (item ? part(item, list) : []));
        return joined(items, given[0] ? textOf(given[0]) : ",");
      }
      const whole = read(callee.object);
      return method === "trim" ? whole && { ...whole, text: whole.text.trim() } : guessed(whole);
    }
    default:
      return undefined;
  }
}
