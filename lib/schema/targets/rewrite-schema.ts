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
import { NODE_STEPS } from "./node-steps";
import { lost, type Rewriting, refuse, rewritten, type Spot } from "./rewriting";

/** The schema as a target takes it. What that cost is added to `rewriting`. */
export function rewriteSchema(rewriting: Rewriting): JsonObject {
  const { root, dialect, label } = rewriting;
  const definitionNames = new Map<Json, string>();
  const definitions = new Map<string, Json>();
  /** The nodes that are being written out, to notice recursion. */
  const open = new Set<Json>();
  let nodesLeft: number = LIMITS.schemaNodes;

  function rewrite(node: Json, path: string[]): Json {
    const spot = { ...rewriting, path };
    nodesLeft -= 1;
    if (nodesLeft < 0 || open.size > LIMITS.nesting) return tooLarge(spot);
    if (node === false) return node;
    if (isObject(node) && typeof node.$ref === "string") {
      if (resolveRef(root, node.$ref) === undefined) {
        refuse(spot, `refers to ${node.$ref}, which is not in the schema.`);
      } else if (dialect.refs === "keep") return reference(node, node.$ref, spot);
    }
    const flat = needsMerging(node) ? flatten(node, root) : isObject(node) ? node : {};
    // Merging makes a new node, but its `properties` are still those of the definition.
    const identity = flat.anyOf || flat.oneOf ? node : (flat.properties ?? node);
    if (dialect.refs !== "keep" && open.has(identity)) return recursive(flat, spot);
    if (flat !== node && isObject(node)) {
      const keyword = node.$ref === undefined ? "allOf" : "$ref";
      rewritten(spot, keyword, `\`${keyword}\` is written out in place.`);
    }
    open.add(identity);
    const result = rewriteNode(flat, spot);
    open.delete(identity);
    return result;
  }

  function needsMerging(node: Json): boolean {
    return dialect.refs !== "keep" || (isObject(node) && !dialect.keeps("allOf", node, []));
  }

  function rewriteNode(node: JsonObject, spot: Spot): JsonObject {
    const own = NODE_STEPS.reduce((current, step) => step(current, spot), node);
    const whole = mapSubschemas(own, (child, [keyword = "", name = ""]) => {
      if (keyword === "properties") return rewrite(child, [...spot.path, name]);
      if (typeof child === "boolean" && keyword !== "anyOf") return child;
      return rewrite(child, /items$/i.test(keyword) ? [...spot.path, "[]"] : spot.path);
    });
    const { anyOf, ...rest } = whole;
    const [only, ...others] = listOf(anyOf);
    if (dialect.nullableFlag && isObject(only) && others.length === 0) return { ...only, ...rest };
    return isObject(own.properties) ? settleFields(whole, own, spot) : whole;
  }

  /** Every definition moves to `$defs`, since rewriting changes what other pointers lead to. */
  function reference(node: JsonObject, ref: string, spot: Spot): JsonObject {
    const target = resolveRef(root, ref) ?? {};
    if (target !== root && !definitionNames.has(target)) {
      let name = (stepsOfRef(root, ref)?.at(-1) ?? "").replace(/[^\w.-]/g, "_");
      while (name === "" || definitions.has(name)) name += "_";
      definitionNames.set(target, name);
      definitions.set(name, {});
      definitions.set(name, rewrite(target, spot.path));
    }
    const $ref = target === root ? "#" : `#/$defs/${definitionNames.get(target)}`;
    if (!dialect.strict) return rewriteNode({ ...node, $ref }, spot);
    // Nothing may stand beside a strict `$ref`.
    const { description, $ref: _ref, ...others } = node;
    for (const [keyword, value] of Object.entries(others)) {
      lost(spot, keyword, value, `The model does not see \`${keyword}\` beside the \`$ref\`.`);
    }
    return description === undefined ? { $ref } : { anyOf: [{ $ref }], description };
  }

  function recursive(node: JsonObject, spot: Spot): JsonObject {
    if (dialect.refs === "refuse") {
      refuse(spot, `is recursive, which ${label} cannot express. Flatten it into a list with ids.`);
    } else {
      lost(
        spot,
        "$ref",
        "#",
        `${label} has no recursion, so the model does not see what this holds.`,
      );
    }
    const [type] = typesOf(node);
    return type ? { type } : {};
  }

  function tooLarge(spot: Spot): JsonObject {
    const limit = `${LIMITS.schemaNodes.toLocaleString("en")} parts or ${LIMITS.nesting} levels`;
    if (nodesLeft >= -1) refuse({ ...spot, path: [] }, `has more than ${limit} when written out.`);
    nodesLeft = -1;
    return {};
  }

  const top = { ...rewriting, path: [] };
  const start = objectAtRoot(flatten(root, root), top);
  open.add(start.properties ?? start);
  const schema = rewriteNode(start, top);
  return definitions.size === 0 ? schema : { ...schema, $defs: Object.fromEntries(definitions) };
}

function objectAtRoot(node: JsonObject, spot: Spot): JsonObject {
  const object = { ...node, type: "object" };
  if (spot.dialect.rootUnions && !node.properties && (node.anyOf ?? node.oneOf)) return node;
  const listed = Object.keys(propertiesOf(node)).length;
  if (shapesOf(node, spot.root).some((shape) => Object.keys(propertiesOf(shape)).length > listed)) {
    const advice = "Wrap it in one property, or split the tool.";
    refuse(spot, `is a union at its root, which ${spot.label} refuses. ${advice}`);
  }
  const kept = Object.entries<Json>(object).filter(([keyword, value]) => {
    if (!["anyOf", "oneOf", "not", "enum", "const"].includes(keyword)) return true;
    lost(spot, keyword, value, `${spot.label} takes no \`${keyword}\` at the root.`);
    return false;
  });
  return { type: "object", ...Object.fromEntries(kept), properties: propertiesOf(node) };
}

/** Gives an object's fields, already rewritten, their names and their place in `required`. */
function settleFields(node: JsonObject, before: JsonObject, spot: Spot): JsonObject {
  const { aliases, dialect } = spot;
  const required = new Set(requiredOf(node));
  const at = (name: string): Spot => ({ ...spot, path: [...spot.path, name] });
  const fields = mapValues(propertiesOf(node), (field, name) => {
    if (!dialect.strict?.allRequired || required.has(name) || !isObject(field)) return field;
    required.add(name);
    if (acceptsNull(propertiesOf(before)[name], spot.root)) {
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
    if (Object.hasOwn(fields, name) || !(dialect.strict || dialect.nullableFlag)) return true;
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
