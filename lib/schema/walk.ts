import type { Json, JsonObject } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { atPath, isContainer, isExactNumber, isObject } from "@/lib/utils/json";

const HOLDS_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies"],
  ...["$defs", "definitions"],
]);

type MapSubschema = (child: JsonObject | boolean, steps: string[]) => Json;

/** A copy of the schema with each direct subschema replaced. `steps` lead from the schema to the child. */
export function mapSubschemas(schema: JsonObject, map: MapSubschema): JsonObject {
  const apply = (child: Json, ...steps: string[]): Json =>
    isObject(child) || typeof child === "boolean" ? map(child, steps) : child;
  return mapValues(schema, (value, keyword) => {
    if (HOLDS_NAMED_SCHEMAS.has(keyword) && isObject(value)) {
      return mapValues(value, (child, name) => apply(child, keyword, name));
    }
    if (!HOLDS_SCHEMAS.has(keyword)) return value;
    return Array.isArray(value)
      ? value.map((child, index) => apply(child, keyword, String(index)))
      : apply(value, keyword);
  });
}

/** The schema and every subschema as written, parents first. It follows no `$ref`. */
export function nodesOf(root: JsonObject): { node: JsonObject; steps: string[] }[] {
  const found: ReturnType<typeof nodesOf> = [];
  function visit(node: JsonObject | boolean, steps: string[]): Json {
    if (!isObject(node)) return node;
    found.push({ node, steps });
    return mapSubschemas(node, (child, below) => visit(child, [...steps, ...below]));
  }
  visit(root, []);
  return found;
}

/** The keys that lead to what a local `$ref` names; undefined if it is remote. */
export function stepsOfRef(root: JsonObject, ref: string): string[] | undefined {
  if (ref === "#" || ref === root.$id) return [];
  if (ref.startsWith("#/")) return stepsOfPointer(ref);
  return nodesOf(root).find(({ node }) => node.$id === ref || `#${node.$anchor}` === ref)?.steps;
}

export function stepsOfPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => unescapeUri(step).replaceAll("~1", "/").replaceAll("~0", "~"));
}

function unescapeUri(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function resolveRef(root: JsonObject, ref: string): Json | undefined {
  const steps = stepsOfRef(root, ref);
  return steps && atPath(root, steps);
}

export function propertiesOf(schema: JsonObject): JsonObject {
  return isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: JsonObject): string[] {
  return listOf(schema.required).filter((name) => typeof name === "string");
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The positions of a tuple, in the syntax of either draft. */
export function tupleOf(schema: JsonObject): Json[] {
  return listOf(schema.prefixItems ?? schema.items);
}

export function itemSchema(schema: JsonObject, index: number): Json | undefined {
  return (
    tupleOf(schema)[index] ?? (Array.isArray(schema.items) ? schema.additionalItems : schema.items)
  );
}

/** The subschemas that apply to an object's field of this name. */
export function fieldSchemas(
  schema: JsonObject,
  name: string,
  matches: (pattern: string, text: string) => boolean,
): Json[] {
  const named = [
    atPath(schema.properties, [name]),
    ...Object.entries(schema.patternProperties ?? {}).map(([pattern, node]) =>
      matches(pattern, name) ? node : undefined,
    ),
  ].filter((node) => node !== undefined);
  const extras = schema.additionalProperties ?? schema.unevaluatedProperties;
  return named.length > 0 || extras === undefined ? named : [extras];
}

/** The values that `const` or `enum` allow, if the schema has either. */
export function choicesOf(schema: JsonObject): Json[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  return Array.isArray(schema.enum) ? schema.enum : undefined;
}

export function typeOf(value: Json): string {
  if (value === null) return "null";
  if (isExactNumber(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

/** The types that a schema declares, or else implies. Empty if it takes any. */
export function typesOf(schema: JsonObject): string[] {
  if (schema.type !== undefined) return [schema.type].flat().map(String);
  const choices = choicesOf(schema);
  if (choices) return [...new Set(choices.map(typeOf))];
  if (schema.properties) return ["object"];
  return schema.items || schema.prefixItems ? ["array"] : [];
}

export function nestsDeeperThan(value: Json, levels: number): boolean {
  if (!isContainer(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}

/** The parameter that these keys of a schema lead to, such as `items[].quantity`. */
export function parameterAt(steps: string[]): string {
  const path: string[] = [];
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index] ?? "";
    if (HOLDS_NAMED_SCHEMAS.has(step)) path.push(steps[++index] ?? "");
    else if (/items$/i.test(step)) path.push("[]");
  }
  return pathText(path);
}

/** Such as `items[0].quantity`. */
export function pathText(path: (string | number)[]): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      return index === 0 || step === "[]" ? step : `.${step}`;
    })
    .join("");
}
