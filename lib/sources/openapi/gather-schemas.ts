import type { Json, JsonObject } from "@/lib/domain/json";
import { mapSubschemas, propertiesOf, requiredOf, stepsOfPointer } from "@/lib/schema/walk";
import { atPath, isObject } from "@/lib/utils/json";

/** Keywords that are of no use to a model. `example` is converted to `examples`. */
const UNUSED = /^(x-|(xml|externalDocs|discriminator|example|readOnly|writeOnly|\$id|\$schema)$)/;

type Gatherer = {
  /** Copies a schema, pointing its references at `definitions`. */
  take: (schema: Json | undefined) => JsonObject;
  /** The schemas that those copies refer to. Undefined if there are more than `max`. */
  definitions: (max: number) => JsonObject | undefined;
};

/** Resolves a `$ref` within the document. Returns undefined for an external one, without fetching. */
export function follow(document: JsonObject, node: Json | undefined): JsonObject | undefined {
  const seen = new Set<Json | undefined>();
  let current = node;
  while (isObject(current) && typeof current.$ref === "string" && !seen.has(current)) {
    seen.add(current);
    const { $ref } = current;
    current = $ref.startsWith("#") ? atPath(document, stepsOfPointer($ref)) : undefined;
  }
  return isObject(current) && !seen.has(current) ? current : undefined;
}

/** Collects the schemas of one tool, leaving out the fields that have the `skipped` keyword. */
export function createGatherer(
  document: JsonObject,
  skipped: "readOnly" | "writeOnly",
  onUnresolved: (ref: string) => void,
): Gatherer {
  const names = new Map<JsonObject, string>();
  const used = new Set<string>();

  function refer(ref: string): JsonObject {
    const target = follow(document, { $ref: ref });
    if (!target) {
      onUnresolved(ref);
      return {};
    }
    let name = names.get(target) ?? (ref.split("/").at(-1) ?? "").replace(/\W/g, "_");
    while (!names.has(target) && used.has(name)) name += "_";
    names.set(target, name);
    used.add(name);
    return { $ref: `#/$defs/${name}` };
  }

  function take(schema: Json | undefined): JsonObject {
    if (!isObject(schema)) return {};
    const { $ref, ...node } = Object.fromEntries(
      Object.entries(schema).filter(([key]) => !UNUSED.test(key)),
    );
    if (schema.example !== undefined) node.examples ??= [schema.example];
    const fields = Object.entries(propertiesOf(node));
    const unsent = new Set(
      fields.filter(([, field]) => follow(document, field)?.[skipped]).map(([name]) => name),
    );
    if (unsent.size > 0) {
      node.properties = Object.fromEntries(fields.filter(([name]) => !unsent.has(name)));
      node.required = requiredOf(node).filter((name) => !unsent.has(name));
    }
    const copy = mapSubschemas(node, (child) => (isObject(child) ? take(child) : child));
    return typeof $ref === "string" ? { ...refer($ref), ...copy } : copy;
  }

  return {
    take,
    definitions(max): JsonObject | undefined {
      const taken: [string, JsonObject][] = [];
      // The loop also visits the schemas that it finds.
      for (const [target, name] of names) {
        if (names.size > max) return undefined;
        taken.push([name, take(target)]);
      }
      return taken.length > 0 ? { $defs: Object.fromEntries(taken) } : {};
    },
  };
}
