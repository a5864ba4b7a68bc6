import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";
import { choicesOf, fieldSchemas, itemSchema, listOf, propertiesOf } from "./walk";

type DryRun = {
  /** Whether validation stops at the first error. */
  firstOnly: boolean;
  refTargets: (node: JsonObject) => JsonObject[];
  isValid: (node: Json, value: Json) => boolean;
  matches: (pattern: string, text: string) => boolean;
  onVisit: (node: JsonObject, value: Json) => void;
};

const SAME_VALUE_KEYWORDS = ["allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies"];

/** Visits each pair of a subschema and a part of the value that validation may evaluate. */
export function dryRun(node: Json | undefined, value: Json, run: DryRun): void {
  if (!isObject(node)) return;
  run.onVisit(node, value);
  const visit = (parts: (Json | undefined)[], inner = value): void => {
    for (const part of parts) dryRun(part, inner, run);
  };
  visit([node.not, ...run.refTargets(node)]);
  for (const keyword of SAME_VALUE_KEYWORDS) if (node[keyword]) visit(Object.values(node[keyword]));
  if (node.if !== undefined) visit([node.if, run.isValid(node.if, value) ? node.then : node.else]);
  for (const [index, item] of listOf(value).entries()) {
    visit([itemSchema(node, index), node.contains, node.unevaluatedItems], item);
  }
  if (!isObject(value)) return;
  for (const name of namesToVisit(node, value, run)) {
    visit([node.propertyNames], name);
    visit(fieldSchemas(node, name, run.matches), value[name] ?? null);
  }
}

/** A wrong tag ends a union's branch. Counting the rest would make a recursive union look exponential. */
function namesToVisit(node: JsonObject, value: JsonObject, run: DryRun): string[] {
  if (!run.firstOnly) return Object.keys(value);
  const fields = Object.entries(propertiesOf(node)).filter(([name]) => Object.hasOwn(value, name));
  const wrong = fields.findIndex(([name, field]) => {
    const tag = value[name] ?? null;
    return isObject(field) && choicesOf(field)?.includes(tag) === false && !run.isValid(field, tag);
  });
  return wrong < 0 ? Object.keys(value) : fields.slice(0, wrong + 1).map(([name]) => name);
}
