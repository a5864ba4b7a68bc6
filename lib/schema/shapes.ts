import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { atPath, canonicalJson, compareNumbers, isNumeric, isObject } from "@/lib/utils/json";
import { choicesOf, listOf, resolveRef, typesOf } from "./walk";

const ANYTHING: JsonObject = {};
const NOTHING: JsonObject = { not: {} };
const MOST_SHAPES = 1_024;

/**
 * Remembers a function of a schema's nodes, which keeps shared `$ref`s from costing exponential time.
 * A node that is reached again while it is being worked out, or too deep, gives `onLoop`.
 */
function perNode<Result>(
  onLoop: Result,
  compute: (node: JsonObject, root: JsonObject) => Result,
): (node: JsonObject, root: JsonObject) => Result {
  const byRoot = new WeakMap<JsonObject, WeakMap<JsonObject, Result>>();
  let depth = 0;
  return (node, root) => {
    const known = byRoot.get(root) ?? new WeakMap<JsonObject, Result>();
    byRoot.set(root, known);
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

const mergeParts = perNode(ANYTHING, ({ $ref, allOf, ...own }, root): JsonObject => {
  const parts = [typeof $ref === "string" ? resolveRef(root, $ref) : true, ...listOf(allOf)];
  return parts.reduce<JsonObject>((merged, part) => intersect(merged, flatten(part, root)), own);
});

/** The node with its `$ref` and `allOf` merged in. Its children stay as they are. */
export function flatten(node: Json | undefined, root: JsonObject): JsonObject {
  if (!isObject(node)) return node === false ? NOTHING : ANYTHING;
  return node.$ref === undefined && node.allOf === undefined ? node : mergeParts(node, root);
}

const splitUnion = perNode<JsonObject[]>([], (node, root): JsonObject[] => {
  const keyword = node.anyOf === undefined ? "oneOf" : "anyOf";
  const { [keyword]: branches, ...shared } = node;
  const shapes = new Set<JsonObject>();
  for (const base of shapesOf(shared, root)) {
    for (const shape of listOf(branches).flatMap((branch) => shapesOf(branch, root))) {
      if (shapes.size === MOST_SHAPES) return [...shapes];
      shapes.add(intersect(base, shape));
    }
  }
  return [...shapes];
});

/** The forms that a value may take: one flat schema for each branch of the node's unions. */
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

/** What `first` and `second` both ask for. Where only one can stand, such as a description, `first` wins. */
function intersect(first: JsonObject, second: JsonObject): JsonObject {
  if (Object.keys(first).length === 0) return second;
  const merged = new Map(Object.entries(first));
  for (const [keyword, theirs] of Object.entries(second)) {
    const ours = merged.get(keyword);
    merged.set(keyword, ours === undefined ? theirs : intersectKeyword(keyword, ours, theirs));
  }
  return Object.fromEntries(merged);
}

function intersectKeyword(keyword: string, ours: Json, theirs: Json): Json {
  if (ours === theirs) return ours;
  if (keyword === "properties" && isObject(ours) && isObject(theirs)) {
    const names = Object.keys({ ...ours, ...theirs });
    return Object.fromEntries(
      names.map((name) => [name, both(atPath(ours, [name]), atPath(theirs, [name]))]),
    );
  }
  if (keyword === "required") return [...new Set([...listOf(ours), ...listOf(theirs)])];
  if (keyword === "items" && isObject(ours) && isObject(theirs)) return both(ours, theirs);
  if (keyword === "anyOf" || keyword === "oneOf") {
    return listOf(ours).map((branch) => both(branch, { [keyword]: theirs }));
  }
  if (keyword === "type" || keyword === "enum") {
    const allowed = [theirs].flat().map(canonicalJson);
    const shared = [ours].flat().filter((option) => allowed.includes(canonicalJson(option)));
    if (shared.length > 0) return keyword === "type" && shared.length === 1 ? `${shared}` : shared;
    return theirs === "integer" ? theirs : ours;
  }
  if (isNumeric(ours) && isNumeric(theirs)) {
    const [lower, higher] = compareNumbers(ours, theirs) < 0 ? [ours, theirs] : [theirs, ours];
    if (/^min|Minimum$/.test(keyword)) return higher;
    if (/^max|Maximum$/.test(keyword)) return lower;
  }
  return ours;
}

function both(ours: Json | undefined, theirs: Json | undefined): Json {
  if (ours === undefined || theirs === undefined || ours === theirs) return ours ?? theirs ?? true;
  return { allOf: [ours, theirs] };
}
