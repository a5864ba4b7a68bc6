import type { Json, JsonObject } from "@/lib/domain/json";
import { atPath, canonicalJson, isNumeric, isObject, roundedNumber } from "@/lib/utils/json";
import type { Random } from "@/lib/utils/random";
import { createEvaluator } from "./evaluate";
import { between, oneOf, plausibleText, textMatching } from "./mock-text";
import { shapesOf } from "./shapes";
import { choicesOf, itemSchema, listOf, propertiesOf, requiredOf, tupleOf, typesOf } from "./walk";

type Context = { root: JsonObject; random: Random; nodesLeft: number };
type Position = { name: string; depth: number; attempt: number };

const ATTEMPTS = 12;
const MAX_NODES = 3_000;
const MAX_TEXT_LENGTH = 2_000;
/** Below this depth only what is required is written, which ends recursive types. */
const FULL_DEPTH = 4;

/** A plausible value for the schema, which is valid unless random attempts cannot meet its constraints. */
export function mockValue(schema: JsonObject, random: Random): Json {
  return mock(schema, "", 0, { root: schema, random, nodesLeft: MAX_NODES });
}

function mock(node: Json | undefined, name: string, depth: number, context: Context): Json {
  const shapes = shapesOf(node, context.root);
  const withContent = shapes.filter((shape) => shape.type !== "null");
  const preferred = withContent.length > 0 && depth <= FULL_DEPTH ? withContent : shapes;
  const simple = depth > FULL_DEPTH ? shapes.filter(isScalar) : [];
  let value: Json = null;
  for (let attempt = 0; attempt < ATTEMPTS && context.nodesLeft > 0; attempt += 1) {
    context.nodesLeft -= 1;
    const shape = oneOf(simple.length > 0 ? simple : preferred, context.random);
    if (!shape || depth > 5 * FULL_DEPTH) break;
    try {
      value = generate(shape, { name, depth, attempt }, context);
      if (createEvaluator(context.root, value).isValid(node, value)) break;
    } catch {
      // The schema is invalid or too slow to evaluate, so trying again would only cost time.
      context.nodesLeft = 0;
    }
  }
  return value;
}

function isScalar(shape: JsonObject): boolean {
  return !typesOf(shape).some((type) => type === "object" || type === "array");
}

function generate(shape: JsonObject, position: Position, context: Context): Json {
  const { random } = context;
  const offered = choicesOf(shape) ?? (position.attempt === 0 ? listOf(shape.examples) : []);
  if (offered.length > 0) return oneOf(offered, random) ?? null;
  const types = typesOf(shape);
  if (position.depth > FULL_DEPTH && types.includes("null")) return null;
  const untyped = position.depth === 0 || shape.required ? "object" : "string";
  switch (types.find((type) => type !== "null") ?? types[0] ?? untyped) {
    case "object":
      return mockObject(shape, position, context);
    case "array":
      return mockArray(shape, position, context);
    case "integer":
      return mockNumber(shape, 1, random);
    case "number":
      return mockNumber(shape, position.attempt < ATTEMPTS / 2 ? 0.01 : 1e-9, random);
    case "boolean":
      return random() < 0.5;
    case "null":
      return null;
    default:
      return mockString(shape, position, random);
  }
}

function mockObject(shape: JsonObject, { depth, attempt }: Position, context: Context): JsonObject {
  const properties = propertiesOf(shape);
  const optional = Object.keys(properties).filter(
    () => depth < FULL_DEPTH && (attempt === 0 || context.random() < 1 / (attempt + 1)),
  );
  const names = new Set([...optional, ...requiredOf(shape)]);
  const isRecord = names.size === 0 && isObject(shape.additionalProperties) && depth < FULL_DEPTH;
  const fewest = bound(shape.minProperties, isRecord && attempt === 0 ? 2 : 0);
  while (names.size < Math.min(fewest, context.nodesLeft)) names.add(`key${names.size + 1}`);
  return Object.fromEntries(
    [...names].map((name) => {
      const node = atPath(properties, [name]) ?? shape.additionalProperties;
      return [name, mock(node, name, depth + 1, context)];
    }),
  );
}

function mockArray(
  shape: JsonObject,
  { name, depth, attempt }: Position,
  context: Context,
): Json[] {
  const usual = depth < FULL_DEPTH && attempt < ATTEMPTS / 2 ? between(1, 3, context.random) : 0;
  const wanted = Math.max(tupleOf(shape).length || usual, bound(shape.minItems, 0));
  const length = Math.min(wanted, bound(shape.maxItems, wanted), Math.max(context.nodesLeft, 0));
  const items: Json[] = [];
  const seen = new Set<string>();
  for (let tries = 0; items.length < length && tries < length * ATTEMPTS; tries += 1) {
    const item = mock(itemSchema(shape, items.length) ?? shape.contains, name, depth + 1, context);
    if (!shape.uniqueItems || !seen.has(canonicalJson(item))) items.push(item);
    if (shape.uniqueItems) seen.add(canonicalJson(item));
  }
  return items;
}

function mockNumber(shape: JsonObject, precision: number, random: Random): number {
  const step = bound(shape.multipleOf, precision);
  const lowest = Math.max(
    Math.ceil(bound(shape.minimum, -Infinity) / step),
    Math.floor(bound(shape.exclusiveMinimum, -Infinity) / step) + 1,
  );
  const highest = Math.min(
    Math.floor(bound(shape.maximum, Infinity) / step),
    Math.ceil(bound(shape.exclusiveMaximum, Infinity) / step) - 1,
  );
  // Bounds are often huge, so stay near 1 to 100 where they allow it.
  const span = Math.ceil(100 / step);
  const low = Math.max(lowest, highest >= 1 ? 1 : highest - span);
  const steps = between(low, Math.min(highest, low + span), random);
  return Number.isInteger(step) ? steps * step : Number((steps * step).toPrecision(15));
}

function mockString(shape: JsonObject, { name, attempt }: Position, random: Random): string {
  if (typeof shape.pattern === "string" && attempt > 0) {
    return textMatching(shape.pattern, MAX_TEXT_LENGTH, random);
  }
  const lastWord = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).at(-1) ?? "";
  const text = plausibleText([String(shape.format), lastWord.toLowerCase()], random);
  const shortest = Math.min(bound(shape.minLength, 0), MAX_TEXT_LENGTH);
  return text.padEnd(shortest, "x").slice(0, bound(shape.maxLength, MAX_TEXT_LENGTH));
}

function bound(keyword: Json | undefined, otherwise: number): number {
  return isNumeric(keyword) ? roundedNumber(keyword) : otherwise;
}
