import { dereference, format, type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { mapValues, memoized } from "@/lib/utils/collections";
import { atPath, canonicalJson, holdsExactNumber, isObject, stringifyJson } from "@/lib/utils/json";
import { FORMATS } from "./formats";
import { type NumberRanks, rankNumbers } from "./number-ranks";
import { isTame, matchesPattern } from "./pattern";
import { listOf, mapSubschemas, nestsDeeperThan, stepsOfPointer } from "./walk";

/** A failed keyword, with the schema node that holds it, or the one so many steps above. */
export type Failure = OutputUnit & { node: (up?: number) => JsonObject };

/** Checks one value and its parts within a budget. Each function throws if the schema is broken or runs away. */
export type Evaluator = {
  root: JsonObject;
  failures: () => Failure[];
  /** `node` is part of the schema, or is made of its parts. */
  fits: (node: Json | undefined, value: Json) => boolean;
  matches: (pattern: string, text: string) => boolean;
  spend: (steps: number) => void;
};

type Copies = WeakMap<JsonObject, JsonObject> & { ranks?: NumberRanks };
type Prepared = { copies: Copies; lookup: Record<string, Schema | boolean> };
type Work = {
  evaluator: Evaluator;
  value: Json;
  pattern: string;
  keys?: string[];
  repeating?: Json[];
};

/** Marks the `not` that stands in for `uniqueItems`. */
export const UNIQUE_ITEMS = "whetstone:uniqueItems";

const PATTERN_FORMAT = "pattern";
/** Keeps our formats apart from the library's own, which they build on. */
const OWN_FORMAT = "whetstone:";
const HOLDS_DATA = new Set(["const", "default", "dependentRequired"]);
const STEPS_PER_CHARACTER = 10;
const COMPARISONS_PER_STEP = 50;
/** Past this many characters only the first failure is looked for. */
const ALL_FAILURES_UP_TO = 100_000;

// The library has no hooks but is synchronous, so the guarded copies find the work in hand here.
let work: Work | undefined;

format[PATTERN_FORMAT] = (text) => work?.evaluator.matches(work.pattern, text) ?? false;
for (const [name, { test }] of FORMATS) format[OWN_FORMAT + name] = test;

export function createEvaluator(root: JsonObject, whole: Json): Evaluator {
  if (nestsDeeperThan(whole, LIMITS.nesting)) {
    throw new Error(`it is nested more than ${LIMITS.nesting} levels deep`);
  }
  const size = stringifyJson(whole).length;
  let left = LIMITS.validationSteps + STEPS_PER_CHARACTER * size;

  function during<Result>(next: Work, run: () => Result): Result {
    work = next;
    try {
      return run();
    } finally {
      work = undefined;
    }
  }

  const evaluator: Evaluator = {
    root,
    spend(steps) {
      left -= steps;
      if (left < 0) throw new Error("the schema, or a pattern in it, takes too long to evaluate");
    },
    matches: (pattern, text) => matchesPattern(pattern, text, evaluator.spend),
    fits(node, given) {
      const { copies, lookup, value } = prepareFor(root, node, given);
      return during({ evaluator, value, pattern: "" }, () => {
        return validate(value, guarded(node, copies), undefined, lookup).valid;
      });
    },
    failures() {
      const { copies, lookup, value } = prepareFor(root, root, whole);
      const all: Work = { evaluator, value, pattern: "" };
      const copy = guarded(root, copies);
      const firstOnly = size > ALL_FAILURES_UP_TO;
      const { errors } = during(all, () => validate(value, copy, undefined, lookup, firstOnly));
      return errors.map((error) => ({
        ...error,
        node(up = 0) {
          const steps = stepsOfPointer(error.keywordLocation).slice(0, -1 - up);
          const node = during(all, () => nodeAt(copy, lookup, steps));
          return unranked.get(node) ?? node;
        },
      }));
    },
  };
  return evaluator;
}

const prepare = memoized((root: JsonObject): Prepared => {
  const copies: Copies = new WeakMap();
  return { copies, lookup: dereference(guarded(root, copies)) };
});

const hasExactNumbers = memoized((root: JsonObject) => ({ any: holdsExactNumber(root) }));
/** Messages quote the schema's own numbers, and not their ranks. */
const unranked = new WeakMap<JsonObject, JsonObject>();

function prepareFor(
  root: JsonObject,
  node: Json | undefined,
  value: Json,
): Prepared & { value: Json } {
  if (!hasExactNumbers(root).any && !holdsExactNumber(value)) return { ...prepare(root), value };
  const ranks = rankNumbers([root, node ?? null], value);
  const copies: Copies = Object.assign(new WeakMap(), { ranks });
  return { copies, lookup: dereference(guarded(root, copies)), value: ranks.inValue(value) };
}

/** A copy for the library that cannot run away. */
function guarded(node: Json | undefined, copies: Copies): JsonObject {
  // The library gives no keyword location for `false`.
  if (!isObject(node)) return node === false ? { not: {} } : {};
  const known = copies.get(node);
  if (known) return known;

  const children = mapSubschemas(node, (child) => guarded(child, copies));
  // A `$ref` may also point under a keyword of no draft, such as `components`.
  const all = mapValues(children, (value, keyword) =>
    value === node[keyword] && isObject(value) && !HOLDS_DATA.has(keyword)
      ? guarded(value, copies)
      : value,
  );
  const {
    pattern,
    patternProperties,
    uniqueItems,
    format: named,
    id: _id,
    ...rest
  } = copies.ranks?.inSchema(all) ?? all;
  const copy: JsonObject = {
    ...rest,
    // Read once in each evaluation of the node, and never while the library indexes it.
    get type(): Json {
      work?.evaluator.spend(1);
      return rest.type as Json;
    },
  };
  const wanted = typeof named === "string" && FORMATS.get(named);
  if (typeof pattern === "string") copy.allOf = [...listOf(rest.allOf), patternCheck(pattern)];
  // A pattern beside a format says more exactly what is meant.
  else if (wanted)
    copy.allOf = [
      ...listOf(rest.allOf),
      { $comment: `be ${wanted.expected}`, format: OWN_FORMAT + named },
    ];
  if (uniqueItems) copy.allOf = [...listOf(copy.allOf), uniqueCheck()];
  if (isObject(patternProperties)) {
    Object.defineProperty(copy, "patternProperties", {
      enumerable: true,
      get: () => (work ? tamed(patternProperties, work) : patternProperties),
    });
  }
  copies.set(node, copy);
  if (copies.ranks) unranked.set(copy, node);
  return copy;
}

/** Hands a pattern to our own matcher, by way of a format. */
function patternCheck(pattern: string): JsonObject {
  return {
    $comment: `match the pattern ${pattern}`,
    get format(): string {
      if (work) work.pattern = pattern;
      return PATTERN_FORMAT;
    },
  };
}

/** Replaces each pattern that could run away by a list of the value's keys that match it. */
function tamed(byPattern: JsonObject, now: Work): JsonObject {
  now.keys ??= [...new Set(keysIn(now.value))].sort((a, b) => b.length - a.length);
  const { keys } = now;
  return Object.fromEntries(
    Object.entries(byPattern).map(([pattern, node], index) => {
      if (isTame(pattern, keys[0]?.length ?? 0)) return [pattern, node];
      const literals = keys
        .filter((key) => now.evaluator.matches(pattern, key))
        .map((key) => `|^${key.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`);
      return [`[]${index}${literals.join("")}`, node];
    }),
  );
}

function keysIn(value: Json): string[] {
  if (typeof value !== "object" || value === null) return [];
  return [...(isObject(value) ? Object.keys(value) : []), ...Object.values(value).flatMap(keysIn)];
}

/** Rules out those of the value's arrays that repeat an item. The library would compare every pair of items. */
function uniqueCheck(): JsonObject {
  const not = {
    get enum(): Json[] {
      if (!work) return [];
      // Or the library would spell the list out, in a message that is never read.
      work.repeating ??= Object.assign(repeatingIn(work.value), { toJSON: () => "" });
      work.evaluator.spend(work.repeating.length / COMPARISONS_PER_STEP);
      return work.repeating;
    },
  };
  return { $comment: UNIQUE_ITEMS, not };
}

function repeatingIn(value: Json): Json[] {
  if (typeof value !== "object" || value === null) return [];
  const repeats = Array.isArray(value) && new Set(value.map(canonicalJson)).size < value.length;
  return [...(repeats ? [value] : []), ...Object.values(value).flatMap(repeatingIn)];
}

function nodeAt(root: JsonObject, lookup: Prepared["lookup"], steps: string[]): JsonObject {
  let node: Json | undefined = root;
  for (const step of steps) {
    const target: Json | undefined = step === "$ref" ? atPath(node, ["__absolute_ref__"]) : null;
    node = typeof target === "string" ? (lookup[target] as Json) : atPath(node, [step]);
  }
  return isObject(node) ? node : {};
}
