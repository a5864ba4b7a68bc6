import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { isObject } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import type { Tool } from "./toolset";

/** The parameters for which one form that they may take, or that their items may take, passes the test. */
export function parametersWhere(tool: Tool, test: (form: JsonObject) => boolean): Parameter[] {
  return parametersOf(tool.inputSchema).filter(({ schema }) =>
    formsOf(schema, tool.inputSchema).some(test),
  );
}

/** Each branch of the node's unions, looking through arrays. */
export function formsOf(node: Json, root: JsonObject): JsonObject[] {
  const forms = new Set(shapesOf(node, root));
  for (const { items } of forms) {
    if (!isObject(items) || forms.size > LIMITS.schemaNodes) continue;
    for (const form of shapesOf(items, root)) forms.add(form);
  }
  return [...forms];
}

export function pathsOf(parameters: { path: string[] }[]): string {
  return listed(parameters.map(({ path }) => code(path.join("."))));
}
