import type * as t from "@babel/types";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { isFunction, keyOf, nameOf, textOf } from "@/lib/sandbox/program/syntax";
import type { Code } from "./code";
import { holderOf } from "./references";

/** Whether code anywhere may choose a handler by this tool's name: a `case`, a comparison or a map. */
export function isPickedByName(code: Code, site: DefinitionSite, name: string): boolean {
  const holder = holderOf(site)?.name;
  const spellings = [site.name && code.sourceOf(site.name), holder && `${holder}.name`];
  const isName = (node?: t.Node | null): boolean =>
    !!node && (textOf(node) === name || spellings.includes(code.sourceOf(node)));
  const mayBeHandler = (node?: t.Node | null): boolean =>
    !!node &&
    (isFunction(node) ||
      node.type === "MemberExpression" ||
      (node.type === "Identifier" && nameOf(node) !== holder));

  function picks(node: t.Node): boolean {
    switch (node.type) {
      case "SwitchCase":
        return isName(node.test);
      case "BinaryExpression":
        return /^[=!]=/.test(node.operator) && (isName(node.left) || isName(node.right));
      case "ArrayExpression":
        return isName(node.elements[0]) && mayBeHandler(node.elements[1]);
      case "ObjectProperty":
        return (
          (node.computed ? isName(node.key) : keyOf(node) === name) && mayBeHandler(node.value)
        );
      default:
        return node.type === "ObjectMethod" && keyOf(node) === name;
    }
  }

  return code.nodes.some((node) => picks(node) && !site.ancestors.includes(node));
}
