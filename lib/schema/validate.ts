import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import { groupBy } from "@/lib/utils/collections";
import { asText, atPath, isObject } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { createEvaluator, type Failure, UNIQUE_ITEMS } from "./evaluate";
import {
  describeSchema,
  issueAt,
  mismatch,
  type Path,
  uncheckable,
  unknownParameter,
} from "./issue-text";
import { MULTIPLE_OF } from "./number-ranks";
import { propertiesOf, requiredOf, stepsOfPointer } from "./walk";

const MOST_ISSUES = 50;

/** These only say that something inside them failed, which follows. */
const WRAPPERS = new Set([
  ...["$ref", "$dynamicRef", "$recursiveRef", "allOf", "if", "dependentSchemas"],
  ...["properties", "patternProperties", "items", "prefixItems", "additionalItems"],
  ...["additionalProperties", "unevaluatedProperties", "unevaluatedItems"],
]);

const BOUNDS: Record<string, string> = {
  minimum: "be at least",
  maximum: "be at most",
  exclusiveMinimum: "be greater than",
  exclusiveMaximum: "be less than",
  multipleOf: "be a multiple of",
};

const EXPECTATIONS: Record<string, (limit: number) => string> = {
  minLength: (limit) => `have at least ${plural(limit, "character")}`,
  maxLength: (limit) => `have at most ${plural(limit, "character")}`,
  minItems: (limit) => `have at least ${plural(limit, "item")}`,
  maxItems: (limit) => `have at most ${plural(limit, "item")}`,
  minProperties: (limit) => `have at least ${plural(limit, "field")}`,
  maxProperties: (limit) => `have at most ${plural(limit, "field")}`,
  contains: () => "contain an item of the required form",
  minContains: (limit) => `contain at least ${plural(limit, "item")} of the required form`,
  maxContains: (limit) => `contain at most ${plural(limit, "item")} of the required form`,
};

/** The ways in which a value fails its schema. A schema that cannot be evaluated is an issue too. */
export function validate(schema: JsonObject, value: Json): Issue[] {
  try {
    const issues = explain(createEvaluator(schema, value).failures(), schema, value);
    return [...new Map(issues.map((issue) => [issue.message, issue])).values()];
  } catch (error) {
    return [uncheckable(error)];
  }
}

/** The library lists each failure, then those inside it. */
function explain(failures: Failure[], root: JsonObject, whole: Json): Issue[] {
  const issues: Issue[] = [];
  let next = 0;
  for (const [index, failure] of failures.entries()) {
    if (index < next || WRAPPERS.has(failure.keyword)) continue;
    if (issues.length >= MOST_ISSUES) break;
    next = index + 1;
    const prefix = `${failure.keywordLocation}/`;
    while (failures[next]?.keywordLocation.startsWith(prefix)) next += 1;
    issues.push(...explainOne(failure, failures.slice(index + 1, next), root, whole));
  }
  return issues;
}

function explainOne(failure: Failure, inner: Failure[], root: JsonObject, whole: Json): Issue[] {
  const path = pathOf(failure, whole);
  const value = atPath(whole, path) ?? null;
  const node = failure.node();
  switch (failure.keyword) {
    case "type":
    case "enum":
    case "const":
      return [mismatch(path, `be ${describeSchema(node, root)}`, value)];
    case "format":
      // The check of a pattern or a format has what it expects as its comment.
      return [mismatch(path, String(node.$comment), value)];
    case "required":
      return requiredOf(node)
        .filter((name) => atPath(value, [name]) === undefined)
        .map((name) => {
          const field = atPath(propertiesOf(node), [name]);
          const expected = field === undefined ? "" : ` (${describeSchema(field, root)})`;
          return issueAt([...path, name], `is required${expected}, but is missing`);
        });
    case "not":
      return [forbidden(failure, path, value)];
    case "propertyNames":
      return [issueAt(inner[0] ? pathOf(inner[0], whole) : path, "is not an allowed field name")];
    case "anyOf":
    case "oneOf": {
      if (inner.length === 0) return [mismatch(path, "fit exactly one of its forms", value)];
      const branches = closestBranches(failure, inner);
      if (branches.length === 0) return [unionMismatch(failure, inner, root, whole)];
      const explained = branches.map((branch) => explain(branch, root, whole));
      if (explained.length === 1) return explained.flat();
      const ways = explained.map((issues) => issues.map(({ message }) => message).join(" "));
      return [issueAt(path, `fits none of its forms. Either: ${ways.join(" Or: ").slice(0, -1)}`)];
    }
    default: {
      const [bound, limit = null] = [BOUNDS[failure.keyword], node[failure.keyword]];
      const expected = bound
        ? `${bound} ${asText(limit)}`
        : EXPECTATIONS[failure.keyword]?.(Number(limit));
      if (expected) return [mismatch(path, expected, value)];
      if (inner.length > 0) return explain(inner, root, whole);
      return [issueAt(path, failure.error.replace(/^Instance |\.$/g, ""))];
    }
  }
}

/** `not`, which also stands in for the schema `false`. */
function forbidden(failure: Failure, path: Path, value: Json): Issue {
  const extra = /\/(additional|unevaluated)Properties\/not$/.exec(failure.keywordLocation);
  if (extra) return unknownParameter(path, Object.keys(propertiesOf(failure.node(1))));
  const { not, $comment, [MULTIPLE_OF]: divisor } = failure.node();
  if (divisor) return mismatch(path, `${BOUNDS.multipleOf} ${divisor}`, value);
  if ($comment === UNIQUE_ITEMS) return mismatch(path, "have no repeated items", value);
  return not === true || (isObject(not) && Object.values(not).every((each) => each === undefined))
    ? issueAt(path, "is not allowed")
    : mismatch(path, "not take the form that its schema rules out", value);
}

/** Whether the value is plainly not meant for a branch: another type, or another tag. */
function rulesOut(failure: Failure, union: Failure): boolean {
  const below = failure.instanceLocation.slice(union.instanceLocation.length).split("/").length - 1;
  if (below === 0) return ["type", "enum", "const"].includes(failure.keyword);
  return below === 1 && failure.keyword === "const";
}

/** The failures of the few branches that the value comes nearest to. */
function closestBranches(union: Failure, inner: Failure[]): Failure[][] {
  const byBranch = groupBy(inner, ({ keywordLocation }) =>
    Number.parseInt(keywordLocation.slice(union.keywordLocation.length + 1), 10),
  );
  const open = [...byBranch.values()].filter(
    (branch) => !branch.some((failure) => rulesOut(failure, union)),
  );
  const fewest = Math.min(...open.map((branch) => branch.length));
  return open.filter((branch) => branch.length === fewest).slice(0, 3);
}

function unionMismatch(union: Failure, inner: Failure[], root: JsonObject, whole: Json): Issue {
  const reasons = inner.filter((failure) => rulesOut(failure, union));
  const tag =
    reasons.find((failure) => failure.instanceLocation !== union.instanceLocation) ?? union;
  const options = reasons.filter((failure) => failure.instanceLocation === tag.instanceLocation);
  const expected = describeSchema({ anyOf: options.map((failure) => failure.node()) }, root);
  const path = pathOf(tag, whole);
  return mismatch(path, `be ${expected}`, atPath(whole, path) ?? null);
}

function pathOf(failure: Failure, whole: Json): Path {
  const path: Path = [];
  for (const step of stepsOfPointer(failure.instanceLocation)) {
    path.push(Array.isArray(atPath(whole, path)) ? Number(step) : step);
  }
  return path;
}
