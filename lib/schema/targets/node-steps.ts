import type { Json, JsonObject } from "@/lib/domain/json";
import { canonicalJson, isExactNumber, isObject, stringifyJson } from "@/lib/utils/json";
import { quoted } from "../issue-text";
import { flatten } from "../shapes";
import { listOf, propertiesOf, tupleOf, typesOf } from "../walk";
import { lost, refuse, rewritten, type Spot } from "./rewriting";

/** Rewrites one node, before its children are looked at. */
type Step = (node: JsonObject, spot: Spot) => JsonObject;

/** These tell a model nothing, so their going is not worth a line. */
const BOOKKEEPING = new Set(["$schema", "$id", "$anchor", "$comment", "$defs", "definitions"]);
const ANNOTATIONS = ["description", "title", "default"];

const KEYWORDS_BY_TYPE: Record<string, RegExp> = {
  string: /Length$|^pattern$|^format$|^enum$/,
  number: /imum$|^multipleOf$/,
  integer: /imum$|^multipleOf$/,
  array: /[iI]tems$/,
  object: /[pP]roperties$|^required$/,
};

function keeps(keyword: string, node: JsonObject, spot: Spot): boolean {
  return spot.dialect.keeps(keyword, node, spot.path);
}

const respellUnion: Step = (node, spot) => {
  const { oneOf, ...rest } = node;
  if (oneOf === undefined || node.anyOf || keeps("oneOf", node, spot)) return node;
  rewritten(spot, "oneOf", "`oneOf` is sent as `anyOf`.");
  return { ...rest, anyOf: oneOf };
};

/** Zod 3's converter writes `undefined` as a branch that nothing fits. */
const dropEmptyBranches: Step = (node) => {
  const possible = listOf(node.anyOf).filter((branch) => stringifyJson(branch) !== '{"not":{}}');
  return possible.length > 0 ? { ...node, anyOf: possible } : node;
};

const respellConst: Step = (node, spot) => {
  const { const: only, ...rest } = node;
  if (only === undefined || keeps("const", node, spot)) return node;
  if (only === null) return { ...rest, type: "null" };
  rewritten(spot, "const", "`const` is sent as an `enum` of one value.");
  return { ...rest, enum: [only] };
};

const respellBounds: Step = (node, spot) => {
  let result = node;
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const { [exclusive]: limit, ...rest } = result;
    if (typeof limit !== "number" || node.type !== "integer") continue;
    // Arithmetic on bounds this large would round them.
    if (Math.abs(limit) >= Number.MAX_SAFE_INTEGER || isExactNumber(node[inclusive])) continue;
    if (keeps(exclusive, node, spot) || !keeps(inclusive, node, spot)) continue;
    const other = Number(node[inclusive] ?? limit);
    const bound =
      inclusive === "minimum"
        ? Math.max(Math.floor(limit) + 1, other)
        : Math.min(Math.ceil(limit) - 1, other);
    rewritten(spot, exclusive, `\`${exclusive}: ${limit}\` is sent as \`${inclusive}: ${bound}\`.`);
    result = { ...rest, [inclusive]: bound };
  }
  return result;
};

/** Targets with their own schema language want every type spelled out. */
const stateType: Step = (node, spot) => {
  if (node.type !== undefined || node.anyOf || node.$ref) return node;
  if (!spot.dialect.strict && !spot.dialect.nullableFlag) return node;
  const [type, ...others] = typesOf(node);
  if (type) return { type: others.length > 0 ? [type, ...others] : type, ...node };
  if (spot.dialect.strict) refuse(spot, "has no type. Give it one.");
  return node;
};

/** Where `anyOf` may not stand beside the rest of a schema, each branch takes a copy of the rest. */
const spreadUnion: Step = (node, spot) => {
  if (!spot.dialect.loneUnions) return node;
  const entries = Object.entries(node).filter(([keyword]) => keyword !== "anyOf");
  if (!node.anyOf || (node.type ?? node.properties) === undefined) return node;
  const shared = Object.fromEntries(entries.filter(([keyword]) => !ANNOTATIONS.includes(keyword)));
  rewritten(spot, "anyOf", "What stood beside the union is copied into each of its branches.");
  return {
    ...Object.fromEntries(entries.filter(([keyword]) => ANNOTATIONS.includes(keyword))),
    anyOf: listOf(node.anyOf).map((branch) => ({ allOf: [branch, shared] })),
  };
};

const flagNull: Step = (node, spot) => {
  if (!spot.dialect.nullableFlag) return node;
  const { anyOf, type, ...rest } = node;
  const branches = listOf(anyOf).filter((branch) => flatten(branch, spot.root).type !== "null");
  const types = typesOf(node).filter((name) => name !== "null");
  const nullable = branches.length < listOf(anyOf).length || typesOf(node).includes("null");
  if (!nullable && !Array.isArray(type)) return node;
  if (nullable) {
    rewritten(spot, "type", "Null is sent as `nullable: true`.");
    rest.nullable = true;
  }
  if (Array.isArray(rest.enum)) rest.enum = rest.enum.filter((choice) => choice !== null);
  if (anyOf) return branches.length > 0 ? { ...rest, anyOf: branches } : rest;
  if (types.length <= 1) return { ...(types[0] && { type: types[0] }), ...rest };

  rewritten(spot, "type", "The list of types is sent as `anyOf`.");
  const entries = Object.entries(rest);
  const belongs = (keyword: string, name: string): boolean =>
    KEYWORDS_BY_TYPE[name]?.test(keyword) ?? false;
  return {
    ...Object.fromEntries(entries.filter(([key]) => !types.some((name) => belongs(key, name)))),
    anyOf: types.map((name) => ({
      type: name,
      ...Object.fromEntries(entries.filter(([key]) => belongs(key, name))),
    })),
  };
};

const respellTuple: Step = (node, spot) => {
  if (!Array.isArray(node.prefixItems ?? node.items)) return node;
  const { prefixItems, items, additionalItems, ...rest } = node;
  const positions = tupleOf(node);
  const after = prefixItems ? items : additionalItems;
  if (spot.dialect.tuples) {
    if (!prefixItems) rewritten(spot, "prefixItems", "The tuple is sent as `prefixItems`.");
    return { ...rest, prefixItems: positions, ...(after !== undefined && { items: after }) };
  }
  const message = `${spot.label} has no tuples, so the model sees a plain list. Use named fields.`;
  lost(spot, "prefixItems", positions, message);
  const all = isObject(after) ? [...positions, after] : positions;
  const kinds = [...new Map(all.map((kind) => [canonicalJson(kind), kind])).values()];
  return {
    ...(after === false && { maxItems: positions.length }),
    ...rest,
    ...(kinds[0] !== undefined && { items: kinds.length === 1 ? kinds[0] : { anyOf: kinds } }),
  };
};

const fillArray: Step = (node, spot): JsonObject => {
  if (!typesOf(node).includes("array") || node.prefixItems) return node;
  const { bareArrays } = spot.dialect;
  if (bareArrays === "refuse" && Object.keys(flatten(node.items, spot.root)).length === 0) {
    refuse(spot, `is an array without an item type, which ${spot.label} refuses. Add \`items\`.`);
    return { ...node, items: { type: "string" } };
  }
  if (bareArrays !== "fill" || node.items !== undefined) return node;
  rewritten(
    spot,
    "items",
    `${spot.label} refuses an array without \`items\`, so it gets empty ones.`,
  );
  return { ...node, items: {} };
};

const fillObject: Step = (node, spot) => {
  if (!typesOf(node).includes("object")) return node;
  const extras = node.additionalProperties ?? node.patternProperties;
  if (spot.dialect.strict) {
    const listsNone = Object.keys(propertiesOf(node)).length === 0;
    if (listsNone && extras !== false && (extras !== undefined || spot.path.length > 0)) {
      refuse(spot, "takes keys of any name. Use an array of key and value pairs.");
    } else if (extras !== undefined && extras !== false) {
      lost(
        spot,
        "additionalProperties",
        extras,
        "The model cannot send fields that are not listed.",
      );
    }
    return { ...node, properties: propertiesOf(node), additionalProperties: false };
  }
  if (node.properties !== undefined || spot.dialect.bareArrays !== "fill") return node;
  rewritten(spot, "properties", "An object without `properties` gets empty ones.");
  return { ...node, properties: {} };
};

const dropUnsupported: Step = (node, spot) =>
  Object.fromEntries(
    Object.entries(node).filter(([keyword, value]) => {
      if (BOOKKEEPING.has(keyword)) return false;
      // Zod gives every integer these bounds, which cost tokens and tell the model nothing.
      if (/imum$/.test(keyword) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER)
        return false;
      if (keeps(keyword, node, spot)) return true;
      if (!saysNothing(keyword, value)) {
        lost(spot, keyword, value, `The model does not see \`${keyword}: ${quoted(value)}\`.`);
      }
      return false;
    }),
  );

function saysNothing(keyword: string, value: Json): boolean {
  if (keyword === "propertyNames") return canonicalJson(value) === '{"type":"string"}';
  return keyword === "title";
}

export const NODE_STEPS: Step[] = [
  respellUnion,
  dropEmptyBranches,
  respellConst,
  respellBounds,
  spreadUnion,
  stateType,
  flagNull,
  respellTuple,
  fillArray,
  fillObject,
  dropUnsupported,
];
