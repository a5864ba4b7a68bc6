import type { JsonObject } from "@/lib/domain/json";
import { groupBy } from "@/lib/utils/collections";
import { canonicalJson, isExactNumber, isObject, stringifyJson } from "@/lib/utils/json";
import { quoted } from "../issue-text";
import { flatten } from "../shapes";
import { choicesOf, listOf, propertiesOf, tupleOf, typeOf, typesOf } from "../walk";
import { lost, type NodeContext, refuse, rewritten } from "./conversion-state";
import { findFeature } from "./patterns";

/** Rewrites one node, before its children are looked at. */
type Step = (node: JsonObject, ctx: NodeContext) => JsonObject;

/** These tell a model nothing, so dropping them is not reported. */
const METADATA = new Set(["$schema", "$id", "$anchor", "$comment", "$defs", "definitions"]);
const ANNOTATIONS = ["description", "title", "default"];

const KEYWORDS_BY_TYPE: Record<string, RegExp> = {
  string: /Length$|^pattern$|^format$|^enum$/,
  number: /imum$|^multipleOf$/,
  integer: /imum$|^multipleOf$/,
  array: /[iI]tems$/,
  object: /[pP]roperties$|^required$/,
};

function keeps(keyword: string, node: JsonObject, ctx: NodeContext): boolean {
  return ctx.dialect.keeps(keyword, node, ctx.path);
}

const convertOneOf: Step = (node, ctx) => {
  const { oneOf, ...rest } = node;
  if (oneOf === undefined || node.anyOf || keeps("oneOf", node, ctx)) return node;
  rewritten(ctx, "oneOf", "`oneOf` is sent as `anyOf`.");
  return { ...rest, anyOf: oneOf };
};

/** Zod 3's converter writes `undefined` as a branch that nothing matches. */
const dropEmptyBranches: Step = (node) => {
  const possible = listOf(node.anyOf).filter((branch) => stringifyJson(branch) !== '{"not":{}}');
  return possible.length > 0 ? { ...node, anyOf: possible } : node;
};

const convertConst: Step = (node, ctx) => {
  const { const: only, ...rest } = node;
  if (only === undefined || keeps("const", node, ctx)) return node;
  if (only === null) return { ...rest, type: "null" };
  rewritten(ctx, "const", "`const` is sent as an `enum` of one value.");
  return { ...rest, enum: [only] };
};

const convertExclusiveBounds: Step = (node, ctx) => {
  let result = node;
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const { [exclusive]: limit, ...rest } = result;
    if (typeof limit !== "number" || node.type !== "integer") continue;
    // Arithmetic on bounds this large would round them.
    if (Math.abs(limit) >= Number.MAX_SAFE_INTEGER || isExactNumber(node[inclusive])) continue;
    if (keeps(exclusive, node, ctx) || !keeps(inclusive, node, ctx)) continue;
    const other = Number(node[inclusive] ?? limit);
    const bound =
      inclusive === "minimum"
        ? Math.max(Math.floor(limit) + 1, other)
        : Math.min(Math.ceil(limit) - 1, other);
    rewritten(ctx, exclusive, `\`${exclusive}: ${limit}\` is sent as \`${inclusive}: ${bound}\`.`);
    result = { ...rest, [inclusive]: bound };
  }
  return result;
};

/** Targets with their own schema language need an explicit type on every node. */
const addExplicitType: Step = (node, ctx) => {
  if (node.type !== undefined || node.anyOf || node.$ref) return node;
  if (!ctx.dialect.strict && !ctx.dialect.nullableFlag) return node;
  const [type, ...others] = typesOf(node);
  if (type) return { type: others.length > 0 ? [type, ...others] : type, ...node };
  if (ctx.dialect.strict) refuse(ctx, "has no type. Give it one.");
  return node;
};

/** If `anyOf` may not have sibling keywords, each branch gets a copy of them. */
const distributeUnion: Step = (node, ctx) => {
  if (!ctx.dialect.standaloneUnions) return node;
  const entries = Object.entries(node).filter(([keyword]) => keyword !== "anyOf");
  if (!node.anyOf || (node.type ?? node.properties) === undefined) return node;
  const shared = Object.fromEntries(entries.filter(([keyword]) => !ANNOTATIONS.includes(keyword)));
  rewritten(ctx, "anyOf", "The keywords beside the union are copied into each of its branches.");
  return {
    ...Object.fromEntries(entries.filter(([keyword]) => ANNOTATIONS.includes(keyword))),
    anyOf: listOf(node.anyOf).map((branch) => ({ allOf: [branch, shared] })),
  };
};

const convertNullable: Step = (node, ctx) => {
  if (!ctx.dialect.nullableFlag) return node;
  const { anyOf, type, ...rest } = node;
  const branches = listOf(anyOf).filter((branch) => flatten(branch, ctx.root).type !== "null");
  const types = typesOf(node).filter((name) => name !== "null");
  const nullable = branches.length < listOf(anyOf).length || typesOf(node).includes("null");
  if (!nullable && !Array.isArray(type)) return node;
  if (nullable) {
    rewritten(ctx, "type", "Null is sent as `nullable: true`.");
    rest.nullable = true;
  }
  if (Array.isArray(rest.enum)) rest.enum = rest.enum.filter((choice) => choice !== null);
  if (anyOf) return branches.length > 0 ? { ...rest, anyOf: branches } : rest;
  if (types.length <= 1) return { ...(types[0] && { type: types[0] }), ...rest };

  rewritten(ctx, "type", "The list of types is sent as `anyOf`.");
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

const splitEnumByType: Step = (node, ctx) => {
  const { type, enum: choices, ...rest } = node;
  if (!ctx.dialect.enumHasOneType || !Array.isArray(type) || !Array.isArray(choices)) return node;
  rewritten(ctx, "type", "The `enum` with a list of types is sent as `anyOf`.");
  const anyOf = [...groupBy(choices, typeOf)].map(
    ([name, own]): JsonObject => (name === "null" ? { type: name } : { type: name, enum: own }),
  );
  return { ...rest, anyOf };
};

const convertTuple: Step = (node, ctx) => {
  if (!Array.isArray(node.prefixItems ?? node.items)) return node;
  const { prefixItems, items, additionalItems, ...rest } = node;
  const positions = tupleOf(node);
  const after = prefixItems ? items : additionalItems;
  if (ctx.dialect.tuples) {
    if (!prefixItems) rewritten(ctx, "prefixItems", "The tuple is sent as `prefixItems`.");
    return { ...rest, prefixItems: positions, ...(after !== undefined && { items: after }) };
  }
  const message = `${ctx.label} has no tuples, so the model sees a plain list. Use named fields.`;
  lost(ctx, "prefixItems", positions, message);
  const all = isObject(after) ? [...positions, after] : positions;
  const kinds = [...new Map(all.map((kind) => [canonicalJson(kind), kind])).values()];
  return {
    ...(after === false && { maxItems: positions.length }),
    ...rest,
    ...(kinds[0] !== undefined && { items: kinds.length === 1 ? kinds[0] : { anyOf: kinds } }),
  };
};

const fillArray: Step = (node, ctx): JsonObject => {
  if (!typesOf(node).includes("array") || node.prefixItems) return node;
  const { arraysWithoutItems } = ctx.dialect;
  if (arraysWithoutItems === "refuse" && Object.keys(flatten(node.items, ctx.root)).length === 0) {
    refuse(ctx, `is an array without an item type, which ${ctx.label} refuses. Add \`items\`.`);
    return { ...node, items: { type: "string" } };
  }
  if (arraysWithoutItems !== "fill" || node.items !== undefined) return node;
  const message = `${ctx.label} refuses an array without \`items\`, so \`items: {}\` is added.`;
  rewritten(ctx, "items", message);
  return { ...node, items: {} };
};

const fillObject: Step = (node, ctx) => {
  if (!typesOf(node).includes("object")) return node;
  const extras = node.additionalProperties ?? node.patternProperties;
  if (ctx.dialect.strict) {
    const listsNone = Object.keys(propertiesOf(node)).length === 0;
    if (listsNone && extras !== false && (extras !== undefined || ctx.path.length > 0)) {
      refuse(ctx, "takes keys of any name. Use an array of key and value pairs.");
    } else if (extras !== undefined && extras !== false) {
      const message = "The model cannot send fields that are not listed.";
      lost(ctx, "additionalProperties", extras, message);
    } else if (extras === undefined) {
      rewritten(ctx, "additionalProperties", "`additionalProperties: false` is added.");
    }
    return { ...node, properties: propertiesOf(node), additionalProperties: false };
  }
  if (node.properties !== undefined || ctx.dialect.arraysWithoutItems !== "fill") return node;
  rewritten(ctx, "properties", "`properties: {}` is added, since the object has none.");
  return { ...node, properties: {} };
};

/** A keyword that the target takes may still hold a value that it refuses. */
const dropRefusedValues: Step = (node, ctx) => {
  const { refusedInPatterns, refusedChoice } = ctx.dialect;
  const kept = { ...node };
  const feature = node.pattern && findFeature(String(node.pattern), refusedInPatterns);
  if (feature) {
    const message = `${ctx.label} refuses ${feature} in a \`pattern\`, so the model sees none.`;
    lost(ctx, "pattern", node.pattern ?? "", message);
    delete kept.pattern;
  }
  const choices = choicesOf(node) ?? [];
  const choice = choices.find((each) => typeof each === "string" && refusedChoice?.test(each));
  if (choice !== undefined) {
    const keyword = node.const === undefined ? "enum" : "const";
    const message = `${ctx.label} refuses the choice ${quoted(choice)}, so the model sees no \`${keyword}\`.`;
    lost(ctx, keyword, node[keyword] ?? null, message);
    delete kept[keyword];
  }
  return kept;
};

const dropUnsupported: Step = (node, ctx) =>
  Object.fromEntries(
    Object.entries(node).filter(([keyword, value]) => {
      if (METADATA.has(keyword)) return false;
      // Zod gives every integer these bounds, which cost tokens and tell the model nothing.
      if (/imum$/.test(keyword) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER)
        return false;
      if (keeps(keyword, node, ctx)) return true;
      if (keyword === "propertyNames" && canonicalJson(value) === '{"type":"string"}') {
        rewritten(ctx, keyword, "`propertyNames` is left out, since names are always text.");
      } else if (keyword !== "title") {
        lost(ctx, keyword, value, `The model does not see \`${keyword}: ${quoted(value)}\`.`);
      }
      return false;
    }),
  );

export const NODE_STEPS: Step[] = [
  convertOneOf,
  dropEmptyBranches,
  convertConst,
  convertExclusiveBounds,
  distributeUnion,
  addExplicitType,
  convertNullable,
  splitEnumByType,
  convertTuple,
  fillArray,
  fillObject,
  dropRefusedValues,
  dropUnsupported,
];
