import type * as t from "@babel/types";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { keyOf, lastNameOf, memberValue, textOf, unwrap } from "@/lib/sandbox/program/syntax";
import type { Code } from "./code";

/** The arguments of these are not schemas. */
const NOT_SCHEMAS =
  /^(describe|meta|default|catch|pick|omit|partial|required|transform|refine|superRefine|check)$/;
const NESTING_KEYWORDS = ["items", "anyOf", "oneOf", "allOf"];

/** The object literal that an expression is or refers to. */
export function literalBehind(code: Code, node: t.Node): t.ObjectExpression | undefined {
  const inner = unwrap(node);
  const target = inner.type === "ObjectExpression" ? inner : code.follow(inner);
  return target?.type === "ObjectExpression" ? target : undefined;
}

export function isJsonSchema(code: Code, object: t.ObjectExpression): boolean {
  const type = memberValue(object, ["type"]);
  const isNamed = type && (textOf(type) ?? /Type\.[A-Z]+$/.exec(code.sourceOf(type)));
  return (
    !!isNamed ||
    ["properties", "anyOf", "oneOf"].some((key) =>
      /^(Object|Array)Expression$/.test(memberValue(object, [key])?.type ?? ""),
    )
  );
}

export function returnedBy(body: t.Node): t.Node[] {
  if (body.type !== "BlockStatement") return [body];
  return body.body.flatMap((one) => (one.type === "ReturnStatement" && one.argument) || []);
}

/** The expressions that define a parameter directly inside a Zod schema, shape or JSON Schema. */
export function findParameter(code: Code, schema: t.Node, name: string): t.Node[] {
  const seen = new Set<t.Node>();
  function inShape(shape: t.ObjectExpression): t.Node[] {
    return shape.properties.flatMap((member) => {
      if (member.type === "SpreadElement") return search(member.argument);
      if (keyOf(member) !== name) return [];
      return member.type === "ObjectProperty" ? [unwrap(member.value)] : returnedBy(member.body);
    });
  }
  function search(given: t.Node | null | undefined): t.Node[] {
    const node = given && unwrap(given);
    if (!node || seen.has(node)) return [];
    seen.add(node);
    switch (node.type) {
      case "ObjectExpression": {
        if (!isJsonSchema(code, node)) return inShape(node);
        const properties = memberValue(node, ["properties"]);
        const shape = properties && literalBehind(code, properties);
        return shape
          ? inShape(shape)
          : NESTING_KEYWORDS.flatMap((key) => search(memberValue(node, [key])));
      }
      case "CallExpression": {
        const skipsArguments = NOT_SCHEMAS.test(lastNameOf(node.callee) ?? "");
        return [node.callee, ...(skipsArguments ? [] : node.arguments)].flatMap(search);
      }
      case "ArrayExpression":
        return node.elements.flatMap(search);
      case "ArrowFunctionExpression":
        return returnedBy(node.body).flatMap(search);
      default:
        return search(
          code.follow(node) ?? (node.type === "MemberExpression" ? node.object : undefined),
        );
    }
  }
  return search(schema);
}

/** The expressions that define a tool's schema, then those of each step of a parameter's path. */
export function definitionsOf(code: Code, site: DefinitionSite, path: string[]): t.Node[][] {
  const levels = [site.schema ? [site.schema] : []];
  for (const name of path) {
    levels.push((levels.at(-1) ?? []).flatMap((holder) => findParameter(code, holder, name)));
  }
  return levels;
}
