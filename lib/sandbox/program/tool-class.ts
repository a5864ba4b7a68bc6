import type * as t from "@babel/types";
import type { FoundSite } from "./find-sites";
import { usesOf } from "./names";
import { keyOf, lastNameOf, unwrap } from "./syntax";

/** The parts of a tool written as a subclass of LangChain's `StructuredTool` or `Tool`. */
export function classParts(node: t.Node): Partial<FoundSite> | undefined {
  if (node.type !== "ClassDeclaration" || !node.superClass) return undefined;
  const base = lastNameOf(node.superClass);
  const hasCall = node.body.body.some((member) => keyOf(member) === "_call");
  if (base !== "StructuredTool" && !(base === "Tool" && hasCall)) return undefined;
  const [name, description, schema] = ["name", "description", "schema"].map((key) => {
    const field = node.body.body.find((member) => keyOf(member) === key);
    return field?.type === "ClassProperty" && field.value ? unwrap(field.value) : undefined;
  });
  return name && { kind: "class", name, description, schema };
}

/** The names that a tool class uses. If its constructor takes arguments, it needs the real `this`. */
export function classUses(node: t.Node): string[] {
  if (node.type !== "ClassDeclaration") return [];
  const takesArguments = node.body.body.some(
    (member) =>
      member.type === "ClassMethod" && member.kind === "constructor" && member.params.length > 0,
  );
  return takesArguments ? ["this"] : usesOf(node.body);
}
