import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";
import { choicesOf, fieldSchemas, itemSchema, propertiesOf } from "./walk";

type DryRunOptions = {
  stopsAtFirstError: boolean;
  refTargets: (node: JsonObject) => JsonObject[];
  isValid: (node: Json, value: Json) => boolean;
  matches: (pattern: string, text: string) => boolean;
  /** Throws to end the dry run. */
  onVisit: (node: JsonObject, value: Json) => void;
};

/** Visits each pair of a subschema and a part of the value that validation may evaluate. */
export function dryRun(node: Json | undefined, value: Json, options: DryRunOptions): void {
  if (!isObject(node)) return;
  options.onVisit(node, value);
  const visit = (parts: (Json | undefined)[], inner: Json): void => {
    for (const part of parts) dryRun(part, inner, options);
  };
  visit(options.refTargets(node), value);
  for (const list of [
    node.allOf,
    node.anyOf,
    node.oneOf,
    node.dependentSchemas,
    node.dependencies,
  ]) {
    if (list) visit(Object.values(list), value);
  }
  dryRun(node.not, value, options);
  if (node.if !== undefined) {
    visit([node.if, options.isValid(node.if, value) ? node.then : node.else], value);
  }
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      visit([itemSchema(node, index), node.contains, node.unevaluatedItems], item);
    }
  } else if (isObject(value)) {
    for (const name of namesToVisit(node, value, options)) {
      dryRun(node.propertyNames, name, options);
      visit(fieldSchemas(node, name, options.matches), value[name] ?? null);
    }
  }
}

/** A wrong tag ends a union's branch. Counting the rest would make a recursive union look exponential. */
function namesToVisit(node: JsonObject, value: JsonObject, options: DryRunOptions): string[] {
  if (!options.stopsAtFirstError) return Object.keys(value);
  const fields = Object.entries(propertiesOf(node)).filter(([name]) => Object.hasOwn(value, name));
  const wrong = fields.findIndex(([name, field]) => {
    const tag = value[name] ?? null;
    return (
      isObject(field) && choicesOf(field)?.includes(tag) === false && !options.isValid(field, tag)
    );
  });
  return wrong < 0 ? Object.keys(value) : fields.slice(0, wrong + 1).map(([name]) => name);
}
