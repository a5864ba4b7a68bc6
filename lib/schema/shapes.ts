import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { memoized } from "@/lib/utils/collections";
import { atPath, canonicalJson, compareNumbers, isNumeric, isObject } from "@/lib/utils/json";
import { choicesOf, listOf, resolveRef, typesOf } from "./walk";

const ANYTHING: JsonObject = {};
const NOTHING: JsonObject = { not: {} };
const MAX_SHAPES = 1_024;

/**
 * Memoizes a function of a schema's nodes, which keeps shared `$ref`s from costing exponential time.
 * A node that is reached again while it is being computed, or too deep, gives `onLoop`.
 */
function memoizedByNode<Result>(
  onLoop: Result,
  compute: (node: JsonObject, root: JsonObject) => Result,
): (node: JsonObject, root: JsonObject) => Result {
  const cacheFor = memoized((_root: JsonObject) => new WeakMap<JsonObject, Result>());
  let depth = 0;
  return (node, root) => {
    const known = cacheFor(root);
    if (!known.has(node) && depth < LIMITS.nesting) {
      known.set(node, onLoop);
      depth += 1;
      try {
        known.set(node, compute(node, root));
      } finally {
        depth -= 1;
      }
    }
    return known.get(node) ?? onLoop;
  };
}

const mergeParts = memoizedByNode(ANYTHING, ({ $ref, allOf, ...own }, root): JsonObject => {
  const parts = [typeof $ref === "string" ? resolveRef(root, $ref) : true, ...listOf(allOf)];
  return parts.reduce<JsonObject>((merged, part) => intersect(merged, flatten(part, root)), own);
});

/** The node with its `$ref` and `allOf` merged in. Its children stay as they are. */
export function flatten(node: Json | undefined, root: JsonObject): JsonObject {
  if (!isObject(node)) return node === false ? NOTHING : ANYTHING;
  return node.$ref === undefined && node.allOf === undefined ? node : mergeParts(node, root);
}

const splitUnion = memoizedByNode<JsonObject[]>([], (node, root): JsonObject[] => {
  const keyword = node.anyOf === undefined ? "oneOf" : "anyOf";
  const { [keyword]: branches, ...shared } = node;
  const shapes = new Set<JsonObject>();
  for (const base of shapesOf(shared, root)) {
    for (const shape of listOf(branches).flatMap((branch) => shapesOf(branch, root))) {
      if (shapes.size === MAX_SHAPES) return [...shapes];
      shapes.add(intersect(base, shape));
    }
  }
  return [...shapes];
});

/** A shape is one branch of a union, with `$ref` and `allOf` merged in. Without a union there is one. */
export function shapesOf(node: Json | undefined, root: JsonObject): JsonObject[] {
  const flat = flatten(node, root);
  return flat.anyOf === undefined && flat.oneOf === undefined ? [flat] : splitUnion(flat, root);
}

export function acceptsNull(node: Json | undefined, root: JsonObject): boolean {
  return shapesOf(node, root).some((shape) => {
    const types = typesOf(shape);
    const typeAllows = types.length === 0 || types.includes("null");
    return typeAllows && (choicesOf(shape)?.includes(null) ?? true);
  });
}

/** The constraints of both schemas. For a keyword that cannot be combined, such as `description`, `first` wins. */
function intersect(first: JsonObject, second: JsonObject): JsonObject {
  if (Object.keys(first).length === 0) return second;
  const merged = new Map(Object.entries(first));
  for (const [keyword, right] of Object.entries(second)) {
    const left = merged.get(keyword);
    merged.set(keyword, left === undefined ? right : intersectKeyword(keyword, left, right));
  }
  return Object.fromEntries(merged);
}

function intersectKeyword(keyword: string, left: Json, right: Json): Json {
  if (left === right) return left;
  if (keyword === "properties" && isObject(left) && isObject(right)) {
    const names = Object.keys({ ...left, ...right });
    return Object.fromEntries(
      names.map((name) => [name, both(atPath(left, [name]), atPath(right, [name]))]),
    );
  }
  if (keyword === "required") return [...new Set([...listOf(left), ...listOf(right)])];
  if (keyword === "items" && isObject(left) && isObject(right)) return both(left, right);
  if (keyword === "anyOf" || keyword === "oneOf") {
    return listOf(left).map((branch) => both(branch, { [keyword]: right }));
  }
  if (keyword === "type" || keyword === "enum") {
    const allowed = [right].flat().map(canonicalJson);
    const shared = [left].flat().filter((option) => allowed.includes(canonicalJson(option)));
    if (shared.length > 0) return keyword === "type" && shared.length === 1 ? `${shared}` : shared;
    return right === "integer" ? right : left;
  }
  if (isNumeric(left) && isNumeric(right)) {
    const [lower, higher] = compareNumbers(left, right) < 0 ? [left, right] : [right, left];
    if (/^min|Minimum$/.test(keyword)) return higher;
    if (/^max|Maximum$/.test(keyword)) return lower;
  }
  return left;
}

function both(left: Json | undefined, right: Json | undefined): Json {
  if (left === undefined || right === undefined || left === right) return left ?? right ?? true;
  return { allOf: [left, right] };
}
