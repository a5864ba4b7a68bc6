import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import { isContainer, isObject } from "@/lib/utils/json";
import { createEvaluator, type Evaluator } from "./evaluate";
import { uncheckable, unknownParameter, type ValuePath } from "./issue-text";
import { shapesOf } from "./shapes";
import { fieldSchemas, itemSchema, propertiesOf, requiredOf, typeOf, typesOf } from "./walk";

/** Fields, at any depth, that the schema neither lists nor explicitly allows as extras. */
export function inventedParameters(schema: JsonObject, value: Json): Issue[] {
  try {
    return inventedIn([schema], value, [], createEvaluator(schema, value));
  } catch (error) {
    return [uncheckable(error)];
  }
}

function inventedIn(nodes: Json[], value: Json, path: ValuePath, evaluator: Evaluator): Issue[] {
  if (!isContainer(value) || nodes.length === 0) return [];
  const shapes = [...new Set(nodes)].flatMap((node) => shapesFor(node, value, evaluator));
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => {
      const inner = shapes.flatMap((shape) => itemSchema(shape, index) ?? []);
      return inventedIn(inner, item, [...path, index], evaluator);
    });
  }

  const listed = new Set(
    shapes.flatMap((shape) => [...Object.keys(propertiesOf(shape)), ...requiredOf(shape)]),
  );
  const freeForm = path.length > 0 && shapes.every(declaresNoFields);
  return Object.entries(value).flatMap(([name, field]) => {
    const inner = shapes.flatMap((shape) => fieldSchemas(shape, name, evaluator.matches));
    const allowed = freeForm || listed.has(name) || inner.some((node) => node !== false);
    return allowed
      ? inventedIn(inner, field, [...path, name], evaluator)
      : [unknownParameter([...path, name], [...listed])];
  });
}

/** The union branches that the value matches (or else those of its type), and their conditional subschemas. */
function shapesFor(node: Json | undefined, value: Json, evaluator: Evaluator): JsonObject[] {
  const all = shapesOf(node, evaluator.root);
  evaluator.spend(all.length);
  const matching = all.length === 1 ? all : all.filter((shape) => evaluator.isValid(shape, value));
  const shapes =
    matching.length > 0 ? matching : all.filter((shape) => typesOf(shape).includes(typeOf(value)));
  return shapes.flatMap((shape) => {
    const dependent = shape.dependentSchemas ?? shape.dependencies;
    const conditional = [shape.if, shape.then, shape.else, ...Object.values(dependent ?? {})];
    return [
      shape,
      ...conditional.filter(isObject).flatMap((part) => shapesFor(part, value, evaluator)),
    ];
  });
}

function declaresNoFields(shape: JsonObject): boolean {
  return (
    Object.keys(propertiesOf(shape)).length === 0 &&
    shape.patternProperties === undefined &&
    (shape.additionalProperties ?? shape.unevaluatedProperties) === undefined
  );
}

/** Combines both lists without duplicates: `additionalProperties: false` also reports invented parameters. */
export function withInvented(failed: Issue[], invented: Issue[]): Issue[] {
  const others = failed.filter(({ path }) => !invented.some((issue) => issue.path === path));
  return [...others, ...invented];
}
