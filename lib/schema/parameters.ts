import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { groupBy, memoized } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import { flatten, shapesOf } from "./shapes";
import { propertiesOf, requiredOf, tupleOf, typesOf } from "./walk";

export type Parameter = {
  /** Property names from the root; arrays are stepped through without a name. */
  path: string[];
  /** For display, such as `string[] | null`. */
  type: string;
  /** Whether it must be present whenever its parent is. */
  required: boolean;
  description: string;
  /** With its `$ref` and `allOf` merged in. */
  schema: JsonObject;
};

/** Every parameter, each followed by those inside it. A recursive type is expanded once. */
export const parametersOf = memoized((root: JsonObject): Parameter[] => {
  const found: Parameter[] = [];

  function collect(nodes: Json[], parent: string[], opened: Json[]): void {
    const objects = objectsIn(nodes, root).filter((shape) => !opened.includes(propertiesOf(shape)));
    const fields = objects.flatMap((shape) => Object.entries(propertiesOf(shape)));
    const required = objects.map((shape) => new Set(requiredOf(shape)));
    const nowOpen = [...opened, ...objects.map(propertiesOf)];
    for (const [name, namesakes] of groupBy(fields, ([name]) => name)) {
      const variants = [...new Set(namesakes.map(([, node]) => node))];
      if (found.length >= LIMITS.schemaNodes) return;
      const node = variants.length === 1 ? variants[0] : { anyOf: variants };
      const path = [...parent, name];
      found.push({
        path,
        type: typeLabel(node, root),
        required: required.every((names) => names.has(name)),
        description: descriptionOf(variants[0], root),
        schema: flatten(node, root),
      });
      if (path.length < LIMITS.nesting) collect(variants, path, nowOpen);
    }
  }

  collect([root], [], []);
  return found;
});

/** The object shapes that the nodes may take, looking through arrays. */
function objectsIn(nodes: Json[], root: JsonObject): JsonObject[] {
  const shapes = new Set(nodes.flatMap((node) => shapesOf(node, root)));
  for (const shape of shapes) {
    const items = isObject(shape.items) ? [shape.items] : [];
    for (const item of [...tupleOf(shape), ...items]) {
      for (const inner of shapesOf(item, root)) shapes.add(inner);
    }
    if (shapes.size > LIMITS.schemaNodes) break;
  }
  return [...shapes].filter((shape) => isObject(shape.properties));
}

function descriptionOf(node: Json | undefined, root: JsonObject): string {
  // A nullable field often carries its description on the branch that is not null.
  const described = shapesOf(node, root).find(({ description }) => description !== undefined);
  return typeof described?.description === "string" ? described.description : "";
}

function typeLabel(node: Json | undefined, root: JsonObject, depth = 0): string {
  const labels = shapesOf(node, root).flatMap((shape) => {
    const types = typesOf(shape);
    if (types.length === 0) return ["any"];
    return types.map((type) => {
      if (type !== "array" || !isObject(shape.items) || depth === 2) return type;
      const item = typeLabel(shape.items, root, depth + 1);
      return item.includes(" ") ? `(${item})[]` : `${item}[]`;
    });
  });
  return [...new Set(labels)].join(" | ") || "any";
}
