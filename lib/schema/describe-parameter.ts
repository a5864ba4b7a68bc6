import type { Json, JsonObject } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { atPath, isObject, stringifyJson } from "@/lib/utils/json";
import { listOf, stepsOfRef } from "./walk";

/**
 * Where a parameter is written: the keys that lead from the root to each of its definitions.
 * It has several if it is in several branches of a union, and shares one with every other use of a `$ref`.
 */
export function placesOfParameter(root: JsonObject, path: string[]): string[][] {
  return path.reduce<string[][]>(
    (parents, name) =>
      partsOf(root, parents)
        .map((steps) => [...steps, "properties", name])
        .filter((steps) => atPath(root, steps) !== undefined),
    [[]],
  );
}

/** The given nodes, with their references, union branches and array items. */
function partsOf(root: JsonObject, starts: string[][]): string[][] {
  const found = new Map(starts.map((steps) => [stringifyJson(steps), steps]));
  for (const steps of found.values()) {
    const node = atPath(root, steps);
    if (!isObject(node)) continue;
    const listed = ["allOf", "anyOf", "oneOf", "prefixItems", "items"].flatMap((keyword) =>
      listOf(node[keyword]).map((_part, index) => [...steps, keyword, String(index)]),
    );
    const target = typeof node.$ref === "string" ? stepsOfRef(root, node.$ref) : undefined;
    for (const part of [...listed, [...steps, "items"], target]) {
      if (part) found.set(stringifyJson(part), part);
    }
  }
  return [...found.values()];
}

/** A copy of the schema in which the node that `steps` lead to is replaced. */
export function rewriteAt(
  root: JsonObject,
  steps: string[],
  replace: (node: Json) => Json,
): JsonObject {
  function rewrite(node: Json, [step, ...rest]: string[]): Json {
    if (step === undefined) return replace(node);
    const follow = (child: Json, key: string | number): Json =>
      String(key) === step ? rewrite(child, rest) : child;
    if (Array.isArray(node)) return node.map(follow);
    return isObject(node) ? mapValues(node, follow) : node;
  }
  return rewrite(root, steps) as JsonObject;
}

/** The schema with a parameter's description replaced. Empty text removes it. */
export function describeParameter(root: JsonObject, path: string[], text: string): JsonObject {
  function describe(node: Json): Json {
    if (node === false) return node;
    const { description: _description, ...others } = isObject(node) ? node : {};
    return text === "" ? others : { ...(isObject(node) && node), description: text };
  }
  return placesOfParameter(root, path).reduce(
    (schema, steps) => rewriteAt(schema, steps, describe),
    root,
  );
}
