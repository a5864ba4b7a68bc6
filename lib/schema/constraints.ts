import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { withoutUndefined } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import { canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import {
  type ConstrainEdit,
  type Constraints,
  KEYWORDS,
  valueShapesOf,
  withoutImplied,
} from "./constrain-parameter";
import { type Parameter, parametersOf } from "./parameters";
import { choicesOf, typeOf, typesOf } from "./walk";

export function parameterAt(schema: JsonObject, path: string[]): Parameter | undefined {
  const wanted = stringifyJson(path);
  return parametersOf(schema).find((one) => stringifyJson(one.path) === wanted);
}

/** What an edit can change about a parameter, as it stands. */
export function constraintsOf({ required, schema }: Parameter, root: JsonObject): Constraints {
  const shapes = valueShapesOf(schema, root);
  const choices = shapes.map(choicesOf);
  const textOf = (keyword: string): string | undefined =>
    shapes.map((shape) => shape[keyword]).find((value) => typeof value === "string");
  return withoutUndefined({
    required,
    default: schema.default,
    enum:
      choices.length > 0 && choices.every((some) => some !== undefined)
        ? choices.flat().filter((value) => value !== null)
        : undefined,
    pattern: textOf("pattern"),
    format: textOf("format"),
  });
}

/** The edit that leads from some constraints to others. Undefined if they are the same. */
export function editBetween(
  toolId: string,
  path: string[],
  was: Constraints,
  now: Constraints,
): ConstrainEdit | undefined {
  const changed = (["required", ...KEYWORDS] as const).filter(
    (key) =>
      canonicalJson([was[key] ?? null, key in was]) !==
      canonicalJson([now[key] ?? null, now[key] !== undefined]),
  );
  if (changed.length === 0) return undefined;
  const set = Object.fromEntries(changed.map((key) => [key, now[key]]));
  const remove = KEYWORDS.filter((key) => changed.includes(key) && now[key] === undefined);
  return withoutImplied({ kind: "constrain-parameter", toolId, path, ...set, remove });
}

/** The types of a parameter's single values. Empty if it takes any. */
export function valueTypesOf({ schema }: Parameter, root: JsonObject): string[] {
  return [...new Set(valueShapesOf(schema, root).flatMap(typesOf))];
}

function hasType(value: Json, types: string[]): boolean {
  const own = Number.isInteger(value) ? ["integer", "number"] : [typeOf(value)];
  const isLongInteger = typeOf(value) === "number" && typeof value !== "number";
  return (
    types.length === 0 ||
    [...own, isLongInteger && "integer"].some((one) => one && types.includes(one))
  );
}

/** Why an edit cannot be made, such as a default that the parameter itself would refuse. */
export function constraintProblem(tool: ToolSpec, edit: ConstrainEdit): string | undefined {
  const name = code(edit.path.join("."));
  const parameter = parameterAt(tool.inputSchema, edit.path);
  if (!parameter) return `${code(tool.name)} has no parameter ${name} any more.`;
  if (tool.merged) return `${code(tool.name)} is a merged tool. Change ${name} before merging.`;
  if (edit.required && edit.default !== undefined) {
    return `${name} cannot both be required and have a default.`;
  }
  const types = valueTypesOf(parameter, tool.inputSchema);
  const isText = types.length === 0 || types.includes("string");
  if (edit.pattern !== undefined && !isText)
    return `Only text can have a pattern, and ${name} is not text.`;
  if (edit.format !== undefined && !isText)
    return `Only text can have a format, and ${name} is not text.`;
  try {
    if (edit.pattern !== undefined) new RegExp(edit.pattern);
  } catch (error) {
    return `The pattern of ${name} cannot be read. ${messageOf(error)}.`;
  }
  const { default: fallback, enum: choices } = {
    ...constraintsOf(parameter, tool.inputSchema),
    ...(edit.required && { default: undefined }),
    ...Object.fromEntries(edit.remove?.map((keyword) => [keyword, undefined]) ?? []),
    ...withoutUndefined(edit),
  };
  const singles = (value: Json | undefined): Json[] =>
    Array.isArray(value)
      ? value.flatMap(singles)
      : value === undefined || value === null
        ? []
        : [value];
  const wrong = singles([edit.enum ?? null, edit.default ?? null]).find(
    (value) => !hasType(value, types),
  );
  if (wrong !== undefined) {
    return `${name} is of type ${listed(types, "or")}, so it cannot be ${stringifyJson(wrong)}.`;
  }
  if (!choices || (edit.enum === undefined && edit.default === undefined)) return undefined;
  const allowed = new Set(choices.map(canonicalJson));
  const outside = singles(fallback).find((value) => !allowed.has(canonicalJson(value)));
  return outside === undefined
    ? undefined
    : `The default of ${name}, ${stringifyJson(outside)}, is not among its allowed values.`;
}

/** The arguments with the schema's default for each of these parameters that they leave out. */
export function withDefaults(input: JsonObject, parameters: Parameter[]): JsonObject {
  function fill(value: Json, [name = "", ...rest]: string[], fallback: Json): Json {
    if (Array.isArray(value)) return value.map((item) => fill(item, [name, ...rest], fallback));
    if (!isObject(value)) return value;
    const inner = Object.hasOwn(value, name) ? value[name] : undefined;
    if (inner === undefined) return rest.length === 0 ? { ...value, [name]: fallback } : value;
    return rest.length === 0 ? value : { ...value, [name]: fill(inner, rest, fallback) };
  }
  return parameters.reduce<Json>(
    (filled, { path, schema }) =>
      schema.default === undefined ? filled : fill(filled, path, schema.default),
    input,
  ) as JsonObject;
}
