import type { Json, JsonObject } from "@/lib/domain/json";
import { listOf, mapSubschemas, propertiesOf } from "@/lib/schema/walk";
import { isObject, parseJson } from "@/lib/utils/json";

/** Python's names, as benchmarks and hand-written lists use them. */
const TYPE_NAMES = new Map(
  Object.entries({
    dict: "object",
    list: "array",
    tuple: "array",
    float: "number",
    double: "number",
    int: "integer",
    str: "string",
    bool: "boolean",
  }),
);
const NO_TYPE = ["any", "type_unspecified"];
const SNAKE_CASE_KEYWORD = /^(any_of|(min|max)_(items|length|properties)|additional_properties)$/;
const NUMBER_KEYWORD = /^(min|max)(imum|Items|Length|Properties)$/;

/** A keyword that is not standard as it is written. `steps` lead from the root to its node. */
export type Mend = { steps: string[]; keyword: string; value: Json };

/** Converts Gemini, OpenAPI, older drafts and Python type names to standard JSON Schema. */
export function standardSchema(
  written: JsonObject,
  onMend?: (mend: Mend) => void,
  steps: string[] = [],
): JsonObject {
  const entries = Object.entries(written).flatMap(([key, value]) => standardKeyword(key, value));
  const node = withNull(withNumericBounds(withRequiredList(Object.fromEntries(entries))));
  for (const [keyword, value] of onMend ? Object.entries(written) : []) {
    if (isMended(keyword, value, node[keyword])) onMend?.({ steps, keyword, value });
  }
  return mapSubschemas(node, (child, below) =>
    isObject(child) ? standardSchema(child, onMend, [...steps, ...below]) : child,
  );
}

export function mendsOf(written: JsonObject): Mend[] {
  const mends: Mend[] = [];
  standardSchema(written, (mend) => mends.push(mend));
  return mends;
}

/** The standard schema, and the written one beside it if lint has something to say about that. */
export function readSchema(written: JsonObject): { schema: JsonObject; written?: JsonObject } {
  let isStandard = written.type !== undefined;
  const schema = standardSchema(written, () => {
    isStandard = false;
  });
  return isStandard ? { schema } : { schema, written };
}

/** A keyword that only follows a mend of its neighbour does not count: a list that grew, or a bound that moved. */
function isMended(keyword: string, before: Json, after: Json | undefined): boolean {
  if (before === after || (keyword === "nullable" && before === false)) return false;
  if (after === undefined) return before === null || !/^m..imum$/.test(keyword);
  const [old, now] = [[before].flat(), [after].flat()];
  return old.some((item, index) => item !== now[index]);
}

function standardKeyword(key: string, value: Json): [string, Json][] {
  const keyword = SNAKE_CASE_KEYWORD.test(key)
    ? key.replace(/_(.)/, (_match, letter: string) => letter.toUpperCase())
    : key;
  // SDKs dump the keywords that are not set as null.
  if (value === null && keyword !== "default" && keyword !== "const") return [];
  // Gemini writes its 64-bit numbers as text.
  if (NUMBER_KEYWORD.test(keyword) && typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value)) {
    return [[keyword, parseJson(value) ?? Number(value)]];
  }
  if (keyword !== "type" || isObject(value)) return [[keyword, value]];
  const names = [value].flat().map((name) => String(name).trim().toLowerCase());
  if (names.some((name) => NO_TYPE.includes(name))) return [];
  const types = names.map((name) => TYPE_NAMES.get(name) ?? name);
  return [[keyword, Array.isArray(value) ? types : types.join()]];
}

/** Moves `required: true` on a property into the parent's `required` list. */
function withRequiredList({ required, ...node }: JsonObject): JsonObject {
  const flagged = Object.entries(propertiesOf(node))
    .filter(([, field]) => isObject(field) && field.required === true)
    .map(([name]) => name);
  if (flagged.length > 0)
    return { ...node, required: [...new Set([...listOf(required), ...flagged])] };
  if (required === undefined || typeof required === "boolean") return node;
  return { ...node, required: Array.isArray(required) ? [...new Set(required)] : required };
}

/** Converts `exclusiveMinimum: true` beside a `minimum` to the numeric form. */
function withNumericBounds(written: JsonObject): JsonObject {
  const node = { ...written };
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const limit = node[bound];
    if (node[flag] === true && limit !== undefined) {
      node[flag] = limit;
      delete node[bound];
    } else if (typeof node[flag] === "boolean") delete node[flag];
  }
  return node;
}

function withNull({ nullable, ...node }: JsonObject): JsonObject {
  if (nullable !== true) return node;
  const including = (options: Json, option: Json): Json[] => [...new Set([options, option].flat())];
  return {
    ...node,
    ...(node.type && { type: including(node.type, "null") }),
    ...(Array.isArray(node.enum) && { enum: including(node.enum, null) }),
    ...(Array.isArray(node.anyOf) && { anyOf: [...node.anyOf, { type: "null" }] }),
  };
}
