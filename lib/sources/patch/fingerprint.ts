import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { mapSubschemas } from "@/lib/schema/walk";
import { canonicalJson, isObject } from "@/lib/utils/json";

function undescribed({ description: _, ...schema }: JsonObject): JsonObject {
  return mapSubschemas(schema, (child) => (isObject(child) ? undescribed(child) : child));
}

/**
 * Equal for tools that look the same to a model. Parameters are compared one by one, because Zod may
 * put a description on another node than an edit does, and writes merged unions differently.
 */
function fingerprint({ name, description, inputSchema }: ToolSpec, isMerged: boolean): string {
  const parameters: Json = parametersOf(inputSchema)
    .map(({ path, type, required, description }) =>
      canonicalJson([path, type, required, description]),
    )
    .sort();
  return canonicalJson([name, description, parameters, isMerged ? null : undescribed(inputSchema)]);
}

/** The name of a tool that is in only one of the lists, or differs between them. */
export function firstDifference(wanted: ToolSpec[], found: ToolSpec[]): string | undefined {
  const merged = new Set(wanted.filter((tool) => tool.merged).map(({ name }) => name));
  const surplus = new Map<string, { name: string; count: number }>();
  for (const [tools, weight] of [
    [wanted, 1],
    [found, -1],
  ] as const) {
    for (const tool of tools) {
      const print = fingerprint(tool, merged.has(tool.name));
      surplus.set(print, { name: tool.name, count: (surplus.get(print)?.count ?? 0) + weight });
    }
  }
  return [...surplus.values()].find(({ count }) => count !== 0)?.name;
}
