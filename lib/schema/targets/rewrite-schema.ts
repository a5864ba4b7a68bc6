import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { mapValues } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import { acceptsNull, flatten, shapesOf } from "../shapes";
import {
  listOf,
  mapSubschemas,
  propertiesOf,
  requiredOf,
  resolveRef,
  stepsOfRef,
  typesOf,
} from "../walk";
import {
  type ConversionState,
  lost,
  type NodeContext,
  refuse,
  rewritten,
} from "./conversion-state";
import { NODE_STEPS } from "./node-steps";
import { requiredLoops } from "./required-loops";

/** The schema as a target takes it. Changes and refusals are recorded in `state`. */
export function rewriteSchema(state: ConversionState): JsonObject {
  const { root, dialect, label } = state;
  const definitionNames = new Map<Json, string>();
  const definitions = new Map<string, Json>();
  /** The nodes that are being inlined, to detect recursion. */
  const open = new Set<Json>();
  const loops = dialect.loopsMustEnd ? requiredLoops(root) : undefined;
  let nodesLeft: number = LIMITS.schemaNodes;

  function rewrite(node: Json, path: string[]): Json {
    const ctx = { ...state, path };
    nodesLeft -= 1;
    if (nodesLeft < 0 || open.size > LIMITS.nesting) return tooLarge(ctx);
    if (node === false) return node;
    if (isObject(node) && typeof node.$ref === "string") {
      if (resolveRef(root, node.$ref) === undefined) {
        refuse(ctx, `refers to ${node.$ref}, which is not in the schema.`);
      } else if (loops?.has(node)) {
        const message = `${label} refuses a recursion that is required at every level, so the model does not see what this holds.`;
        lost(ctx, "$ref", node.$ref, message);
        return {};
      } else if (dialect.refs === "keep") return reference(node, node.$ref, ctx);
    }
    const flat = needsMerging(node) ? flatten(node, root) : isObject(node) ? node : {};
    // Merging makes a new node, but its `properties` are still those of the definition.
    const identity = flat.anyOf || flat.oneOf ? node : (flat.properties ?? node);
    if (dialect.refs !== "keep" && open.has(identity)) return recursive(flat, ctx);
    if (flat !== node && isObject(node)) {
      const keyword = node.$ref === undefined ? "allOf" : "$ref";
      rewritten(ctx, keyword, `\`${keyword}\` is inlined.`);
    }
    open.add(identity);
    const result = rewriteNode(flat, ctx);
    open.delete(identity);
    return result;
  }

  function needsMerging(node: Json): boolean {
    return dialect.refs !== "keep" || (isObject(node) && !dialect.keeps("allOf", node, []));
  }

  function rewriteNode(node: JsonObject, ctx: NodeContext): JsonObject {
    const own = NODE_STEPS.reduce((current, step) => step(current, ctx), node);
    const whole = mapSubschemas(own, (child, [keyword = "", name = ""]) => {
      if (keyword === "properties") return rewrite(child, [...ctx.path, name]);
      if (typeof child === "boolean" && keyword !== "anyOf") return child;
      return rewrite(child, /items$/i.test(keyword) ? [...ctx.path, "[]"] : ctx.path);
    });
    const { anyOf, ...rest } = whole;
    const [only, ...others] = listOf(anyOf);
    if (dialect.nullableFlag && isObject(only) && others.length === 0) return { ...only, ...rest };
    return isObject(own.properties) ? convertFields(whole, own, ctx) : whole;
  }

  /** Every definition moves to `$defs`, since conversion changes what other pointers lead to. */
  function reference(node: JsonObject, ref: string, ctx: NodeContext): JsonObject {
    const target = resolveRef(root, ref) ?? {};
    if (target !== root && !definitionNames.has(target)) {
      let name = (stepsOfRef(root, ref)?.at(-1) ?? "").replace(/[^\w.-]/g, "_");
      while (name === "" || definitions.has(name)) name += "_";
      definitionNames.set(target, name);
      definitions.set(name, {});
      definitions.set(name, rewrite(target, ctx.path));
    }
    const $ref = target === root ? "#" : `#/$defs/${definitionNames.get(target)}`;
    if (pointsIntoProperties(ref))
      rewritten(ctx, "$defs", "What it refers to is moved to `$defs`.");
    if (!dialect.strict) return rewriteNode({ ...node, $ref }, ctx);
    // In strict mode, `$ref` may have no sibling keywords.
    const { description, $ref: _ref, ...others } = node;
    for (const [keyword, value] of Object.entries(others)) {
      lost(ctx, keyword, value, `The model does not see \`${keyword}\` beside the \`$ref\`.`);
    }
    return description === undefined ? { $ref } : { anyOf: [{ $ref }], description };
  }

  function recursive(node: JsonObject, ctx: NodeContext): JsonObject {
    if (dialect.refs === "refuse") {
      refuse(ctx, `is recursive, which ${label} cannot express. Flatten it into a list with ids.`);
    } else {
      const message = `${label} has no recursion, so the model does not see what this holds.`;
      lost(ctx, "$ref", "#", message);
    }
    const [type] = typesOf(node);
    return type ? { type } : {};
  }

  function tooLarge(ctx: NodeContext): JsonObject {
    const limit = `${LIMITS.schemaNodes.toLocaleString("en")} parts or ${LIMITS.nesting} levels`;
    if (nodesLeft >= -1)
      refuse({ ...ctx, path: [] }, `has more than ${limit} once references are inlined.`);
    nodesLeft = -1;
    return {};
  }

  const top = { ...state, path: [] };
  const start = objectAtRoot(flatten(root, root), top);
  open.add(start.properties ?? start);
  const schema = rewriteNode(start, top);
  return definitions.size === 0 ? schema : { ...schema, $defs: Object.fromEntries(definitions) };
}

/** Whether a reference points at another parameter, and not at a definition or the root. */
export function pointsIntoProperties(ref: string): boolean {
  return /^#\/(?!(\$defs|definitions)\/[^/]+$)/.test(ref);
}

function objectAtRoot(node: JsonObject, ctx: NodeContext): JsonObject {
  const object = { ...node, type: "object" };
  if (ctx.dialect.rootUnions && !node.properties && (node.anyOf ?? node.oneOf)) return node;
  const listed = Object.keys(propertiesOf(node)).length;
  if (shapesOf(node, ctx.root).some((shape) => Object.keys(propertiesOf(shape)).length > listed)) {
    const advice = "Wrap it in one property, or split the tool.";
    refuse(ctx, `is a union at its root, which ${ctx.label} refuses. ${advice}`);
  }
  const kept = Object.entries<Json>(object).filter(([keyword, value]) => {
    if (!["anyOf", "oneOf", "not", "enum", "const"].includes(keyword)) return true;
    lost(ctx, keyword, value, `${ctx.label} takes no \`${keyword}\` at the root.`);
    return false;
  });
  return { type: "object", ...Object.fromEntries(kept), properties: propertiesOf(node) };
}

/** Applies aliases and the target's `required` rules to an object's already rewritten fields. */
function convertFields(node: JsonObject, before: JsonObject, ctx: NodeContext): JsonObject {
  const { aliases, dialect } = ctx;
  const required = new Set(requiredOf(node));
  const at = (name: string): NodeContext => ({ ...ctx, path: [...ctx.path, name] });
  const fields = mapValues(propertiesOf(node), (field, name) => {
    if (!dialect.strict?.allRequired || required.has(name) || !isObject(field)) return field;
    required.add(name);
    if (acceptsNull(propertiesOf(before)[name], ctx.root)) {
      rewritten(at(name), "required", "Sent as required, so the model cannot leave it out.");
      return field;
    }
    rewritten(at(name), "required", "Sent as required and nullable; null is read as left out.");
    return orNull(field);
  });

  const named = Object.entries(fields).flatMap(([name, field]) => {
    if (field === false) {
      lost(at(name), "properties", field, "A field that is never allowed is left out.");
      return [];
    }
    const alias = aliases.get(name);
    if (alias) rewritten(at(name), "name", `Sent as \`${alias}\`, and mapped back.`);
    return [[alias ?? name, field] as const];
  });
  const wanted = [...required].filter((name) => {
    if (Object.hasOwn(fields, name) || !dialect.requiredMustExist) return true;
    lost(at(name), "required", name, "It is required but not defined, so it is left out.");
    return false;
  });
  return {
    ...node,
    properties: Object.fromEntries(named),
    ...((node.required || dialect.strict) && {
      required: wanted.map((name) => aliases.get(name) ?? name),
    }),
  };
}

function orNull(field: JsonObject): JsonObject {
  const NULL = { type: "null" };
  if (field.anyOf) return { ...field, anyOf: [...listOf(field.anyOf), NULL] };
  const types = typesOf(field);
  const scalar = field.type && !types.includes("object") && !types.includes("array");
  if (scalar && field.const === undefined) {
    return {
      ...field,
      type: [...new Set([...types, "null"])],
      ...(field.enum && { enum: [...listOf(field.enum), null] }),
    };
  }
  const { description, ...form } = field;
  return { anyOf: [form, NULL], ...(description !== undefined && { description }) };
}
