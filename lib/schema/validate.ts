import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import { groupBy, uniqueBy } from "@/lib/utils/collections";
import { asText, atPath, isObject } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { createEvaluator, type Evaluator, type KeywordError } from "./evaluate";
import {
  describeSchema,
  EXPECTED,
  issueAt,
  mismatch,
  uncheckable,
  unknownParameter,
  type ValuePath,
} from "./issue-text";
import { propertiesOf, requiredOf, stepsOfPointer } from "./walk";

const MAX_ISSUES = 50;

/** These only say that a subschema failed. The errors that follow them give the details. */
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

/** What `minLength`, `maxItems` and the like count. */
const UNITS: Record<string, string> = { Length: "character", Items: "item", Properties: "field" };

/** The ways in which a value fails its schema. A schema that cannot be evaluated is an issue too. */
export function validate(schema: JsonObject, value: Json): Issue[] {
  try {
    const evaluator = createEvaluator(schema, value);
    return uniqueBy(explain(evaluator.errors(), evaluator), ({ message }) => message);
  } catch (error) {
    return [uncheckable(error)];
  }
}

/** The validator lists each error, followed by the errors of its subschemas. */
function explain(errors: KeywordError[], evaluator: Evaluator): Issue[] {
  const issues: Issue[] = [];
  let next = 0;
  for (const [index, error] of errors.entries()) {
    if (index < next || WRAPPERS.has(error.keyword)) continue;
    if (issues.length >= MAX_ISSUES) break;
    next = index + 1;
    const prefix = `${error.keywordLocation}/`;
    while (errors[next]?.keywordLocation.startsWith(prefix)) next += 1;
    issues.push(...explainOne(error, errors.slice(index + 1, next), evaluator));
  }
  return issues;
}

function explainOne(error: KeywordError, inner: KeywordError[], evaluator: Evaluator): Issue[] {
  const { root, input } = evaluator;
  const path = pathOf(error, input);
  const value = atPath(input, path) ?? null;
  const node = error.node();
  if (EXPECTED in node) return [mismatch(path, String(node[EXPECTED]), value)];
  switch (error.keyword) {
    case "type":
    case "enum":
    case "const":
      return [mismatch(path, `be ${describeSchema(node, root)}`, value)];
    case "required":
      return requiredOf(node)
        .filter((name) => atPath(value, [name]) === undefined)
        .map((name) => {
          const field = atPath(propertiesOf(node), [name]);
          const expected = field === undefined ? "" : ` (${describeSchema(field, root)})`;
          return issueAt([...path, name], `is required${expected}, but is missing`);
        });
    case "not":
      return [explainNot(error, path, value)];
    case "propertyNames":
      return [issueAt(inner[0] ? pathOf(inner[0], input) : path, "is not an allowed field name")];
    case "anyOf":
    case "oneOf": {
      if (inner.length === 0) return [mismatch(path, "match exactly one schema in `oneOf`", value)];
      const branches = closestBranches(error, inner);
      if (branches.length === 0) return [unionMismatch(error, inner, evaluator)];
      const explained = branches.map((branch) => explain(branch, evaluator));
      if (explained.length === 1) return explained.flat();
      const options = explained.map((issues) => issues.map(({ message }) => message).join(" "));
      const either = options.join(" Or: ").slice(0, -1);
      return [issueAt(path, `matches none of the allowed schemas. Either: ${either}`)];
    }
    default: {
      const expected = expectationOf(error.keyword, node[error.keyword] ?? null);
      if (expected) return [mismatch(path, expected, value)];
      if (inner.length > 0) return explain(inner, evaluator);
      return [issueAt(path, error.error.replace(/^Instance |\.$/g, ""))];
    }
  }
}

function expectationOf(keyword: string, limit: Json): string | undefined {
  if (BOUNDS[keyword]) return `${BOUNDS[keyword]} ${asText(limit)}`;
  if (keyword === "contains") return "contain an item that matches `contains`";
  const [, end, what] = /^(min|max)(.+)/.exec(keyword) ?? [];
  const count = `at ${end === "min" ? "least" : "most"} ${plural(Number(limit), UNITS[what ?? ""] ?? "item")}`;
  return what && (what === "Contains" ? `contain ${count} matching \`contains\`` : `have ${count}`);
}

/** `not`, which also replaces the schema `false`. */
function explainNot(error: KeywordError, path: ValuePath, value: Json): Issue {
  const extra = /\/(additional|unevaluated)Properties\/not$/.exec(error.keywordLocation);
  if (extra) return unknownParameter(path, Object.keys(propertiesOf(error.node(1))));
  const { not } = error.node();
  return not === true || (isObject(not) && Object.keys(not).length === 0)
    ? issueAt(path, "is not allowed")
    : mismatch(path, "not match the schema under `not`", value);
}

/** Whether the value is clearly not meant for this branch: it has another type or tag. */
function excludesBranch(error: KeywordError, union: KeywordError): boolean {
  const below = error.instanceLocation.slice(union.instanceLocation.length).split("/").length - 1;
  if (below === 0) return ["type", "enum", "const"].includes(error.keyword);
  return below === 1 && error.keyword === "const";
}

/** The errors of the branches that the value is closest to, at most three. */
function closestBranches(union: KeywordError, inner: KeywordError[]): KeywordError[][] {
  const byBranch = groupBy(inner, ({ keywordLocation }) =>
    Number.parseInt(keywordLocation.slice(union.keywordLocation.length + 1), 10),
  );
  const candidates = [...byBranch.values()].filter(
    (branch) => !branch.some((error) => excludesBranch(error, union)),
  );
  const fewest = Math.min(...candidates.map((branch) => branch.length));
  return candidates.filter((branch) => branch.length === fewest).slice(0, 3);
}

function unionMismatch(
  union: KeywordError,
  inner: KeywordError[],
  { root, input }: Evaluator,
): Issue {
  const reasons = inner.filter((error) => excludesBranch(error, union));
  const tag = reasons.find((error) => error.instanceLocation !== union.instanceLocation) ?? union;
  const options = reasons.filter((error) => error.instanceLocation === tag.instanceLocation);
  const expected = describeSchema({ anyOf: options.map((error) => error.node()) }, root);
  const path = pathOf(tag, input);
  return mismatch(path, `be ${expected}`, atPath(input, path) ?? null);
}

function pathOf(error: KeywordError, input: Json): ValuePath {
  const path: ValuePath = [];
  for (const step of stepsOfPointer(error.instanceLocation)) {
    path.push(Array.isArray(atPath(input, path)) ? Number(step) : step);
  }
  return path;
}
