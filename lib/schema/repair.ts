import type { Json, JsonObject } from "@/lib/domain/json";
import type { Repair } from "@/lib/domain/tool";
import { atPath, canonicalJson, isNumeric, isObject } from "@/lib/utils/json";
import { createEvaluator, type Evaluator } from "./evaluate";
import type { ValuePath } from "./issue-text";
import { isMultipleOf } from "./number-ranks";
import { parseLiteral } from "./parse-literal";
import { shapesOf } from "./shapes";
import { choicesOf, fieldSchemas, itemSchema, pathText, requiredOf, typeOf, typesOf } from "./walk";

type Repaired = { value: Json; repairs: Repair[] };

/**
 * Repairs what the schema rejects, if there is exactly one way to do so and it loses nothing.
 * A valid value never changes. The result may still be invalid.
 */
export function repairArguments(schema: JsonObject, value: Json): Repaired {
  try {
    return repair(schema, value, [], createEvaluator(schema, value));
  } catch {
    // Validation says why the schema cannot be evaluated.
    return { value, repairs: [] };
  }
}

function repair(node: Json, value: Json, path: ValuePath, evaluator: Evaluator): Repaired {
  const untouched = { value, repairs: [] };
  if (evaluator.isValid(node, value)) return untouched;
  const shapes = shapesOf(node, evaluator.root);
  const attempts = shapes
    .map((shape) => repairAs(shape, value, path, evaluator))
    .filter(({ repairs }) => repairs.length > 0);
  const valid = attempts.filter((attempt) => evaluator.isValid(node, attempt.value));
  // A partial repair still helps: the issues then name only what is really wrong.
  const best = valid.length > 0 ? valid : attempts;
  const outcomes = new Set(best.map((attempt) => canonicalJson(attempt.value)));
  return (outcomes.size === 1 && best[0]) || untouched;
}

function repairAs(shape: JsonObject, value: Json, path: ValuePath, evaluator: Evaluator): Repaired {
  const change = coerce(shape, value);
  const own = change ? [{ path: pathText(path), before: value, ...change }] : [];
  const inner = repairInside(shape, change ? change.after : value, path, evaluator);
  return { value: inner.value, repairs: [...own, ...inner.repairs] };
}

function coerce(shape: JsonObject, value: Json): { after: Json; reason: string } | undefined {
  const types = typesOf(shape);
  const allowsType = (candidate: Json): boolean =>
    types.includes(typeOf(candidate)) ||
    (types.includes("integer") && isNumeric(candidate) && isMultipleOf(candidate, 1));

  // A number becomes text only to match a choice: parsing has lost how it was written, as in 1.10.
  if (typeof value === "object" || (typeof value === "number" && !Number.isSafeInteger(value))) {
    return undefined;
  }

  const sameIgnoringCase = (choicesOf(shape) ?? []).filter(
    (choice) => typeof choice === "string" && choice.toLowerCase() === String(value).toLowerCase(),
  );
  const [choice] = sameIgnoringCase;
  if (sameIgnoringCase.length === 1 && choice !== undefined && !choicesOf(shape)?.includes(value)) {
    const how = typeof value === "string" ? "in another letter case" : `as a ${typeof value}`;
    return { after: choice, reason: `The choice was sent ${how}.` };
  }
  const after =
    typeof value === "string" && !types.includes("string") ? parseLiteral(value) : undefined;
  if (after === undefined || !allowsType(after)) return undefined;
  const kind = after === null ? "Null" : `The ${typeOf(after)}`;
  return { after, reason: `${kind} was sent as text.` };
}

function repairInside(
  shape: JsonObject,
  value: Json,
  path: ValuePath,
  evaluator: Evaluator,
): Repaired {
  const repairs: Repair[][] = [];
  const repairChild = (node: Json | undefined, inner: Json, step: string | number): Json => {
    const repaired = repair(node ?? true, inner, [...path, step], evaluator);
    repairs.push(repaired.repairs);
    return repaired.value;
  };
  if (Array.isArray(value)) {
    const items = value.map((item, index) => repairChild(itemSchema(shape, index), item, index));
    return { value: items, repairs: repairs.flat() };
  }
  if (!isObject(value)) return { value, repairs: [] };

  const fields = Object.entries(value).flatMap(([name, field]) => {
    const [node] = fieldSchemas(shape, name, evaluator.matches);
    const optional = atPath(shape, ["properties", name]) && !requiredOf(shape).includes(name);
    if (field !== null || !optional || evaluator.isValid(node, null)) {
      return [[name, repairChild(node, field, name)] as const];
    }
    const reason = "Null was sent for an optional field.";
    repairs.push([{ path: pathText([...path, name]), before: null, reason }]);
    return [];
  });
  return { value: Object.fromEntries(fields), repairs: repairs.flat() };
}
