import { dereference, encodePointer, type Schema } from "@cfworker/json-schema";
import type { Json, JsonObject } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { atPath, isObject } from "@/lib/utils/json";
import { FORMAT_PREFIX, FORMATS, PATTERN_PREFIX } from "./formats";
import { EXPECTED } from "./issue-text";
import type { NumberRanks } from "./number-ranks";
import { listOf, mapSubschemas, stepsOfPointer } from "./walk";

/** A copy of a schema for the validator, without the keywords that it could take too long on. */
export type SchemaCopy = {
  lookup: Record<string, Schema | boolean>;
  copyOf: (node: Json | undefined) => JsonObject;
  /** The nodes that the node's references may lead to. */
  refTargets: (node: JsonObject) => JsonObject[];
  /** The node at the validator's `keywordLocation`, as the user wrote it. */
  nodeAt: (steps: string[]) => JsonObject;
};

const REF_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];
const DATA_KEYWORDS = new Set(["const", "default", "dependentRequired"]);

export function prepareSchema(root: JsonObject, ranks?: NumberRanks): SchemaCopy {
  const copies = new WeakMap<JsonObject, JsonObject>();
  const originals = new WeakMap<JsonObject, JsonObject>();
  const originalOf = (copy: unknown): JsonObject =>
    isObject(copy) ? (originals.get(copy) ?? copy) : {};

  function copyOf(node: Json | undefined): JsonObject {
    // The validator gives no keyword location for `false`.
    if (!isObject(node)) return node === false ? { not: {} } : {};
    const known = copies.get(node);
    if (known) return known;
    // A `$ref` may also point under a non-standard keyword, such as `components`.
    const all = mapValues(mapSubschemas(node, copyOf), (value, keyword) =>
      value === node[keyword] && isObject(value) && !DATA_KEYWORDS.has(keyword)
        ? copyOf(value)
        : value,
    );
    const { pattern, format, uniqueItems, id, ...copy } = ranks?.inSchema(all) ?? all;
    const checks = replacementChecks(node);
    if (checks.length > 0) copy.allOf = [...listOf(copy.allOf), ...checks];
    copies.set(node, copy);
    originals.set(copy, node);
    return copy;
  }

  const lookup = dereference(copyOf(root));
  // A node inside an `$id` has several URIs. Its references are relative to the nearest `$id`.
  const fragmentLength = (uri: string): number => uri.split("#")[1]?.length ?? 0;
  const uris = Object.keys(lookup).sort((a, b) => fragmentLength(b) - fragmentLength(a));
  const baseUris = new Map(uris.map((uri) => [originalOf(lookup[uri]), uri]));
  const dynamicTargets = [...baseUris.keys()].filter(
    (node) => node.$dynamicAnchor || node.$recursiveAnchor,
  );

  function resolve(node: JsonObject, keyword: string): Json | undefined {
    const { href, hash } = new URL(String(node[keyword]), baseUris.get(node));
    const pointer = stepsOfPointer(hash).map(encodePointer).join("/");
    return lookup[href.split("#")[0] + (hash[1] === "/" ? `#/${pointer}` : hash)] as Json;
  }

  return {
    lookup,
    copyOf,
    refTargets(node) {
      const keywords = REF_KEYWORDS.filter((keyword) => node[keyword] !== undefined);
      const targets = keywords.map((keyword) => originalOf(resolve(node, keyword)));
      const isDynamic = node.$dynamicRef ?? node.$recursiveRef;
      return isDynamic ? [...new Set([...targets, ...dynamicTargets])] : targets;
    },
    nodeAt(steps) {
      let copy: Json | undefined = copyOf(root);
      for (const step of steps) {
        const child = atPath(copy, [step]);
        copy = typeof child === "string" ? resolve(originalOf(copy), step) : child;
      }
      return originalOf(copy);
    },
  };
}

/** Subschemas that replace `pattern`, `format` and `uniqueItems`. The evaluator completes them. */
function replacementChecks({ pattern, format, uniqueItems }: JsonObject): JsonObject[] {
  const checks: JsonObject[] = [];
  const known = typeof format === "string" && FORMATS.get(format);
  // A pattern is more specific than a format, so it replaces the format.
  if (typeof pattern === "string") {
    checks.push({ [EXPECTED]: `match the pattern ${pattern}`, format: PATTERN_PREFIX + pattern });
  } else if (known) {
    checks.push({ [EXPECTED]: `be ${known.expected}`, format: FORMAT_PREFIX + format });
  }
  if (uniqueItems) checks.push({ [EXPECTED]: "have no repeated items", not: { enum: [] } });
  return checks;
}
