import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { listOf, mapSubschemas } from "@/lib/schema/walk";
import { canonicalJson, isObject } from "@/lib/utils/json";

/** Without descriptions, and with one spelling for what can be written in several. */
function normalized({ description: _, const: only, required, ...rest }: JsonObject): JsonObject {
  const { default: fallback, ...schema } = rest;
  const types = listOf(schema.type);
  if (types.length === 2 && types[1] === "null") {
    const choices = schema.enum && { enum: listOf(schema.enum).filter((one) => one !== null) };
    const anyOf = [{ ...schema, type: types[0] ?? null, ...choices }, { type: "null" }];
    return normalized({ anyOf, ...(fallback !== undefined && { default: fallback }) });
  }
  return {
    ...mapSubschemas(rest, (child) => (isObject(child) ? normalized(child) : child)),
    ...(only !== undefined && { enum: [only] }),
    ...(listOf(required).length > 0 && { required: listOf(required).toSorted() }),
    ...(typeof rest.pattern === "string" && { pattern: rest.pattern.replaceAll("\\/", "/") }),
  };
}

/**
 * Equal for tools that look the same to a model. Parameters are compared one by one, because Zod may
 * put a description on another node than an edit does, and writes merged unions differently.
 */
function fingerprint(tool: ToolSpec, isMerged: boolean): string {
  const { name, description, inputSchema, inputExamples = [] } = tool;
  const options = [tool.strict ?? null, tool.deferLoading ?? null, tool.cacheControl ?? null];
  const parameters: Json = parametersOf(inputSchema)
    .map(({ path, type, required, description }) =>
      canonicalJson([path, type, required, description]),
    )
    .sort();
  return canonicalJson([
    name,
    description,
    parameters,
    isMerged ? null : [normalized(inputSchema), inputExamples, options],
  ]);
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
