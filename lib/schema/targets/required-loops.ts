import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";
import { listOf, nodesOf, propertiesOf, requiredOf, resolveRef } from "../walk";

/** The subschemas that Gemini takes as unavoidable: all but optional properties, nullable unions and arrays that may be empty. */
function unavoidable(node: JsonObject, root: JsonObject): JsonObject[] {
  const branches = listOf(node.anyOf ?? node.oneOf);
  const isNullable = branches.some((branch) => isObject(branch) && branch.type === "null");
  const children: (Json | undefined)[] = [
    typeof node.$ref === "string" ? resolveRef(root, node.$ref) : undefined,
    ...requiredOf(node).map((name) => propertiesOf(node)[name]),
    ...(isNullable ? [] : branches),
    ...listOf(node.allOf),
    ...listOf(node.prefixItems),
    Number(node.minItems) > 0 || Array.isArray(node.type) ? node.items : undefined,
    node.additionalProperties,
  ];
  return children.filter(isObject);
}

/** For each loop that has no way out, the node whose `$ref` closes it. */
export function requiredLoops(root: JsonObject): Set<Json> {
  const closing = new Set<Json>();
  const finished = new Set<JsonObject>();
  const open = new Set<JsonObject>();
  function visit(node: JsonObject, lastReference?: JsonObject): void {
    if (open.has(node) && lastReference) closing.add(lastReference);
    if (open.has(node) || finished.has(node)) return;
    open.add(node);
    for (const child of unavoidable(node, root)) visit(child, node.$ref ? node : lastReference);
    open.delete(node);
    finished.add(node);
  }
  for (const { node } of nodesOf(root)) visit(node);
  return closing;
}
