import type { Severity } from "@/lib/domain/finding";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { ToolSpec } from "@/lib/domain/tool";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { isObject } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import type { Symptom } from "./rule";

/** The parameters that have a shape, or whose array items have a shape, that passes the test. */
export function parametersWhere(tool: ToolSpec, test: (shape: JsonObject) => boolean): Parameter[] {
  return parametersOf(tool.inputSchema).filter(({ schema }) =>
    shapesWithItems(schema, tool.inputSchema).some(test),
  );
}

/** Each branch of the node's unions, looking through arrays. */
export function shapesWithItems(node: Json, root: JsonObject): JsonObject[] {
  const shapes = new Set(shapesOf(node, root));
  for (const { items } of shapes) {
    if (!isObject(items) || shapes.size > LIMITS.schemaNodes) continue;
    for (const shape of shapesOf(items, root)) shapes.add(shape);
  }
  return [...shapes];
}

/** The same symptom in each of these parameters. */
export function reportParameters(
  parameters: Parameter[],
  predicate: Symptom["predicate"],
  severity: Severity = "warning",
): Symptom[] {
  return parameters.map(({ path }) => ({ severity, subject: path.join("."), predicate }));
}

export function pathsOf(parameters: { path: string[] }[]): string {
  return listed(parameters.map(({ path }) => code(path.join("."))));
}
