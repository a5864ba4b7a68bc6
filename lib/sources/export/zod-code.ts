import { z } from "zod";
import type { Json, JsonObject } from "@/lib/domain/json";
import { listOf, resolveRef, stepsOfRef } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";
import {
  block,
  freshIdentifier,
  key,
  list,
  quote,
  regexLiteral,
  typescriptValue,
} from "./literals";

/** The keywords of one schema node that no Zod call expresses yet. */
type Rest = Map<string, Json>;

type Scope = {
  root: JsonObject;
  side: "input" | "output";
  /** The constant for each `$ref` met so far. */
  constants: Map<string, { name: string; id?: string }>;
  unchecked: Set<string>;
};

const FORMATS = Object.entries({
  "z.email()": z.email(),
  "z.url()": z.url(),
  "z.uuid()": z.uuid(),
  "z.ipv4()": z.ipv4(),
  "z.ipv6()": z.ipv6(),
  "z.iso.date()": z.iso.date(),
  "z.iso.datetime()": z.iso.datetime(),
  "z.iso.duration()": z.iso.duration(),
}).map(([call, schema]) => ({ call, emitted: z.toJSONSchema(schema) }));

const NUMBER_CALLS = {
  minimum: "min",
  maximum: "max",
  exclusiveMinimum: "gt",
  exclusiveMaximum: "lt",
  multipleOf: "multipleOf",
};

const VALIDATES =
  /^(not|if|allOf|anyOf|oneOf|enum|const|pattern|required|uniqueItems|contains|patternProperties|propertyNames|(min|max)\w+|dependen\w+|unevaluated\w+|\$ref)$/;

/**
 * Generates Zod 4 code for a JSON Schema. Keywords that Zod has no method for go into `.meta()`,
 * where the model still sees them. `unchecked` lists those that Zod will not enforce.
 */
export function zodCode(
  root: JsonObject,
  side: Scope["side"] = "input",
): { code: string; unchecked: string[] } {
  const scope: Scope = { root, side, constants: new Map(), unchecked: new Set() };
  const body = codeOf(root, scope);
  const lines: string[] = [];
  // The map grows as its own entries are written.
  for (const [ref, { name, id }] of scope.constants) {
    const target = id === undefined ? body : codeOf(resolveRef(root, ref) ?? true, scope);
    const meta = id === undefined ? "" : `.meta({ id: ${quote(id)} })`;
    lines.push(`const ${name}: z.ZodType = ${target}${meta};`);
  }
  const result = scope.constants.get("#")?.name ?? body;
  const statements = [...lines, `return ${result};`].join("\n").replaceAll("\n", "\n  ");
  const code = lines.length === 0 ? body : `(() => {\n  ${statements}\n})()`;
  return { code, unchecked: [...scope.unchecked] };
}

function codeOf(node: Json, scope: Scope, presence?: "required" | "optional"): string {
  const rest: Rest = new Map(isObject(node) ? Object.entries(node) : []);
  for (const keyword of ["$schema", "$defs", "definitions", "id"]) rest.delete(keyword);
  let code = node === false ? "z.never()" : baseOf(rest, scope);

  const fallback = rest.get("default");
  // `.default()` also makes a field optional. A default of the wrong type, such as null, is not used.
  if (presence === "optional" && fallback !== undefined && fits(fallback, node)) {
    code += `.default(${typescriptValue(take(rest, "default") ?? null)})`;
  } else if (presence === "optional") {
    code += ".optional()";
  }
  const description = rest.get("description");
  if (typeof description === "string") rest.delete("description");
  for (const keyword of rest.keys()) if (VALIDATES.test(keyword)) scope.unchecked.add(keyword);
  if (rest.size > 0) code += `.meta(${typescriptValue(Object.fromEntries(rest))})`;
  return typeof description === "string" ? `${code}.describe(${quote(description)})` : code;
}

function fits(value: Json, node: Json): boolean {
  if (!isObject(node) || typeof value === "object") return false;
  if (Array.isArray(node.enum)) return node.enum.includes(value);
  return node.type === typeof value || (node.type === "integer" && typeof value === "number");
}

function take(rest: Rest, keyword: string): Json | undefined {
  const value = rest.get(keyword);
  rest.delete(keyword);
  return value;
}

function baseOf(rest: Rest, scope: Scope): string {
  const ref = rest.get("$ref");
  if (typeof ref === "string" && resolveRef(scope.root, ref) !== undefined) {
    rest.delete("$ref");
    return `z.lazy(() => ${constantFor(ref, scope)})`;
  }
  const choices = choicesCode(rest);
  if (choices) return choices;

  const type = rest.get("type");
  const isBare = type === undefined && !rest.has("properties");
  for (const [keyword, call] of Object.entries({ anyOf: "z.union", oneOf: "z.xor" })) {
    if (!isBare || !rest.has(keyword)) continue;
    const branches = listOf(take(rest, keyword)).map((branch) => codeOf(branch, scope));
    return unionOf(call, branches);
  }
  if (isBare && listOf(rest.get("allOf")).length > 0) {
    const parts = listOf(take(rest, "allOf")).map((part) => codeOf(part, scope));
    return parts.reduce((left, right) => `${left}.and(${right})`);
  }
  if (isBare) return "z.unknown()";

  rest.delete("type");
  const types = [type ?? "object"].flat();
  return unionOf(
    "z.union",
    types.map((one) => typedCode(one, rest, scope)),
  );
}

function unionOf(call: string, branches: string[]): string {
  if (branches.length === 1) return branches.join("");
  if (call === "z.union" && branches.length === 2 && branches[1] === "z.null()") {
    return `${branches[0]}.nullable()`;
  }
  return `${call}(${list("[", branches, "]")})`;
}

function constantFor(ref: string, { root, constants }: Scope): string {
  const label = stepsOfRef(root, ref)?.at(-1);
  const place = label === undefined ? "#" : ref;
  const known = constants.get(place);
  if (known) return known.name;
  const taken = new Set([...constants.values()].map(({ name }) => name));
  const name = freshIdentifier("$", label ?? "root", taken);
  constants.set(place, { name, id: label === undefined ? undefined : name.slice(1) });
  return name;
}

function choicesCode(rest: Rest): string | undefined {
  const keyword = rest.has("const") ? "const" : "enum";
  const values = keyword === "const" ? [rest.get("const") ?? null] : listOf(rest.get("enum"));
  if (values.length === 0 || values.some((value) => value && typeof value === "object")) {
    return undefined;
  }
  rest.delete(keyword);
  const type = rest.get("type");
  if (values.every((value) => typeof value === type)) rest.delete("type");
  const items = list("[", values.map(typescriptValue), "]");
  if (keyword === "const") return `z.literal(${typescriptValue(values[0] ?? null)})`;
  return values.every((value) => typeof value === "string")
    ? `z.enum(${items})`
    : `z.literal(${items})`;
}

function typedCode(type: Json, rest: Rest, scope: Scope): string {
  switch (type) {
    case "string":
      return stringCode(rest);
    case "integer":
      return `z.int()${bounds(rest, NUMBER_CALLS)}`;
    case "number":
      return `z.number()${bounds(rest, NUMBER_CALLS)}`;
    case "boolean":
    case "null":
      return `z.${type}()`;
    case "array":
      return arrayCode(rest, scope);
    case "object":
      return objectCode(rest, scope);
    default:
      rest.set("type", type);
      return "z.unknown()";
  }
}

function bounds(rest: Rest, calls: Record<string, string>): string {
  return Object.entries(calls)
    .filter(([keyword]) => typeof rest.get(keyword) === "number")
    .map(([keyword, call]) => `.${call}(${take(rest, keyword)})`)
    .join("");
}

function stringCode(rest: Rest): string {
  const format = FORMATS.find(
    ({ emitted }) =>
      emitted.format === rest.get("format") && emitted.pattern === rest.get("pattern"),
  );
  if (format) for (const keyword of ["format", "pattern"]) rest.delete(keyword);
  const lengths = bounds(rest, { minLength: "min", maxLength: "max" });
  return `${format?.call ?? "z.string()"}${lengths}${patternCode(rest)}`;
}

function patternCode(rest: Rest): string {
  const pattern = rest.get("pattern");
  if (typeof pattern !== "string") return "";
  try {
    if (new RegExp(pattern).source === pattern) rest.delete("pattern");
    return `.regex(${regexLiteral(pattern)})`;
  } catch {
    return "";
  }
}

function arrayCode(rest: Rest, scope: Scope): string {
  const older = Array.isArray(rest.get("items"));
  if (!older && !rest.has("prefixItems")) {
    const item = codeOf(take(rest, "items") ?? true, scope);
    return `z.array(${item})${bounds(rest, { minItems: "min", maxItems: "max" })}`;
  }
  const positions = listOf(take(rest, older ? "items" : "prefixItems"));
  const others = take(rest, older ? "additionalItems" : "items");
  for (const keyword of ["minItems", "maxItems"]) {
    if (rest.get(keyword) === positions.length) rest.delete(keyword);
  }
  const items = list(
    "[",
    positions.map((position) => codeOf(position, scope)),
    "]",
  );
  return `z.tuple(${items}${isObject(others) ? `, ${codeOf(others, scope)}` : ""})`;
}

function objectCode(rest: Rest, scope: Scope): string {
  const properties = take(rest, "properties");
  const others = take(rest, "additionalProperties");
  const names = rest.get("propertyNames");
  if (!properties && isObject(others) && isObject(names) && !names.enum) {
    rest.delete("propertyNames");
    return `z.record(${codeOf({ type: "string", ...names }, scope)}, ${codeOf(others, scope)})`;
  }
  const fields = isObject(properties) ? properties : {};
  const required = new Set(listOf(rest.get("required")));
  if ([...required].every((name) => Object.hasOwn(fields, String(name)))) rest.delete("required");
  const lines = Object.entries(fields).map(
    ([name, field]) =>
      `${key(name)}: ${codeOf(field, scope, required.has(name) ? "required" : "optional")}`,
  );
  const shape = block("{", lines, "}");
  if (others === false) return `z.strictObject(${shape})`;
  if (isObject(others) && Object.keys(others).length > 0) {
    return `z.object(${shape}).catchall(${codeOf(others, scope)})`;
  }
  // `z.object` drops unknown keys, which is wrong for free-form objects and for results.
  const isFreeForm =
    scope.side === "output" ||
    others !== undefined ||
    (properties === undefined && scope.root.properties);
  return isFreeForm ? `z.looseObject(${shape})` : `z.object(${shape})`;
}
