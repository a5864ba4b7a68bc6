import type { Severity } from "@/lib/domain/finding";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { isObject } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import type { ToolReport } from "./rule";
import type { LintTool } from "./toolset";

/** The parameters that have a shape, or whose array items have a shape, that passes the test. */
export function parametersWhere(tool: LintTool, test: (shape: JsonObject) => boolean): Parameter[] {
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

/** One report on all these parameters, if there are any. `predicate` ends its sentence. */
export function reportParameters(
  { name }: LintTool,
  parameters: Parameter[],
  predicate: string,
  severity: Severity = "warning",
): ToolReport | undefined {
  const message = `In ${code(name)}, ${pathsOf(parameters)} ${predicate}.`;
  return parameters.length > 0 ? { severity, message } : undefined;
}

export function pathsOf(parameters: { path: string[] }[]): string {
  return listed(parameters.map(({ path }) => code(path.join("."))));
}
