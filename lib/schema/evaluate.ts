import { format, type OutputUnit, validate } from "@cfworker/json-schema";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { memoized } from "@/lib/utils/collections";
import { canonicalJson, holdsExactNumber, isObject, stringifyJson } from "@/lib/utils/json";
import { dryRun } from "./dry-run";
import { PATTERN_PREFIX } from "./formats";
import { rankNumbers } from "./number-ranks";
import { matchesPattern, safePatternFor } from "./pattern";
import { prepareSchema, type SchemaCopy } from "./prepare-schema";
import { listOf, nestsDeeperThan, stepsOfPointer } from "./walk";

/** A failed keyword. `node` gives the schema node that holds it, or the one `up` levels above. */
export type KeywordError = OutputUnit & { node: (up?: number) => JsonObject };

/** Checks a value and its parts within a budget of steps. Throws if the schema is invalid or too slow. */
export type Evaluator = {
  root: JsonObject;
  input: Json;
  errors: () => KeywordError[];
  /** `node` is part of the schema, or is made of its parts. */
  isValid: (node: Json | undefined, value: Json) => boolean;
  matches: (pattern: string, text: string) => boolean;
  spend: (steps: number) => void;
};

const TOO_SLOW = "the schema, or a pattern in it, takes too long to evaluate";
const STEPS_PER_CHARACTER = 10;
const COMPARED_CHARACTERS_PER_STEP = 500;
/** In a value with more characters than this, validation stops at the first error. */
const ALL_ERRORS_UP_TO = 100_000;

/** Undefined for a schema with an `ExactNumber`, whose copy depends on the value. */
const sharedCopy = memoized((root: JsonObject) =>
  holdsExactNumber(root) ? undefined : prepareSchema(root),
);

export function createEvaluator(root: JsonObject, input: Json): Evaluator {
  if (nestsDeeperThan(input, LIMITS.nesting)) {
    throw new Error(`it is nested more than ${LIMITS.nesting} levels deep`);
  }
  const size = stringifyJson(input).length;
  let stepsLeft = LIMITS.validationSteps + STEPS_PER_CHARACTER * size;

  function spend(steps: number): void {
    stepsLeft -= steps;
    if (stepsLeft < 0) throw new Error(TOO_SLOW);
  }
  const matches = (pattern: string, text: string): boolean => matchesPattern(pattern, text, spend);

  function errorsOf(start: Json, given: Json, firstOnly: boolean): KeywordError[] {
    const shared = !holdsExactNumber(given) && sharedCopy(root);
    const ranks = shared ? undefined : rankNumbers([root, start], given);
    const schema = shared || prepareSchema(root, ranks);
    return run(schema, start, ranks?.inValue(given) ?? given, firstOnly);
  }

  /** The validator cannot be interrupted, so a dry run spends the budget before it starts. */
  function run(schema: SchemaCopy, start: Json, given: Json, firstOnly: boolean): KeywordError[] {
    const patterns = new Set<string>();
    const valuesByNode = new Map<JsonObject, Set<Json>>();
    dryRun(start, given, {
      firstOnly,
      refTargets: schema.refTargets,
      isValid: (node, value) => run(schema, node, value, true).length === 0,
      matches,
      onVisit(node, value) {
        spend(1);
        if (typeof node.pattern === "string") patterns.add(node.pattern);
        if (!node.uniqueItems && !node.patternProperties) return;
        valuesByNode.set(node, (valuesByNode.get(node) ?? new Set<Json>()).add(value));
      },
    });
    for (const [node, values] of valuesByNode) completeCopy(schema, node, [...values]);
    for (const one of patterns) format[PATTERN_PREFIX + one] = (text) => matches(one, text);
    try {
      const { errors } = validate(given, schema.copyOf(start), undefined, schema.lookup, firstOnly);
      return errors.map((error) => ({
        ...error,
        node: (up = 0) => schema.nodeAt(stepsOfPointer(error.keywordLocation).slice(0, -1 - up)),
      }));
    } finally {
      for (const one of patterns) delete format[PATTERN_PREFIX + one];
    }
  }

  /** Writes the parts of a node's copy that depend on the values that it will check. */
  function completeCopy(schema: SchemaCopy, node: JsonObject, values: Json[]): void {
    const copy = schema.copyOf(node);
    const uniqueCheck = node.uniqueItems && listOf(copy.allOf).at(-1);
    if (isObject(uniqueCheck)) {
      // The validator would compare every pair of items, so it is told which arrays repeat one.
      const repeating = values.filter(
        (value) => Array.isArray(value) && new Set(value.map(canonicalJson)).size < value.length,
      );
      spend((values.length * stringifyJson(repeating).length) / COMPARED_CHARACTERS_PER_STEP);
      uniqueCheck.not = { enum: repeating };
    }
    if (isObject(node.patternProperties)) {
      const keys = [...new Set(values.filter(isObject).flatMap(Object.keys))];
      copy.patternProperties = Object.fromEntries(
        Object.entries(node.patternProperties).map(([pattern, field], index) => [
          // The index keeps two patterns that match the same keys apart. `[]` matches nothing.
          `[]${index}|${safePatternFor(pattern, keys, spend)}`,
          schema.copyOf(field),
        ]),
      );
    }
  }

  return {
    root,
    input,
    spend,
    matches,
    isValid: (node, value) => errorsOf(node ?? true, value, true).length === 0,
    errors: () => errorsOf(root, input, size > ALL_ERRORS_UP_TO),
  };
}
