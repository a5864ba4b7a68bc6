import type { JsonObject } from "@/lib/domain/json";
import type { ToolSearch } from "@/lib/domain/model";
import type { ToolOptions, ToolSpec } from "@/lib/domain/tool";
import { withoutUndefined } from "@/lib/utils/collections";
import { propertiesOf } from "../walk";
import type { Target } from "./target";

type Parts = { name: string; schema: JsonObject; strict: boolean; options: ToolOptions };

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  idempotent: { readOnlyHint: false, idempotentHint: true },
  write: { readOnlyHint: false },
};

/** One entry of the target's own list of tools. */
export function definitionOf(tool: ToolSpec, target: Target, parts: Parts): JsonObject {
  const { name, schema, strict, options } = parts;
  const head = { name, description: tool.description };
  const deferred = options.deferLoading && { defer_loading: true };
  switch (target) {
    // Left out, `strict` means different things to OpenAI's two APIs, so it is always stated.
    case "openai":
    case "openai-strict":
      return { type: "function", function: { ...head, parameters: schema, strict } };
    case "openai-responses":
    case "openai-responses-strict":
      return { type: "function", ...head, parameters: schema, strict, ...deferred };
    case "ollama":
    case "llamacpp":
      return { type: "function", function: { ...head, parameters: schema } };
    case "anthropic":
    case "anthropic-strict":
      return {
        ...head,
        input_schema: schema,
        ...(options.inputExamples && { input_examples: options.inputExamples }),
        ...(strict && { strict }),
        ...deferred,
        ...(options.cacheControl && { cache_control: withoutUndefined(options.cacheControl) }),
      };
    case "gemini":
      return { ...head, parametersJsonSchema: schema };
    case "gemini-parameters":
      return Object.keys(propertiesOf(schema)).length > 0 ? { ...head, parameters: schema } : head;
    case "mcp": {
      const effect = tool.settings?.effect;
      return {
        ...head,
        inputSchema: schema,
        ...(tool.outputSchema && { outputSchema: tool.outputSchema }),
        ...(effect && { annotations: ANNOTATIONS[effect] }),
      };
    }
  }
}

/** The provider's own search tool, without which it refuses a list that has a deferred tool. */
function searchToolOf(target: Target, kind: ToolSearch): JsonObject {
  return target.startsWith("anthropic")
    ? { type: `tool_search_tool_${kind}_20251119`, name: `tool_search_tool_${kind}` }
    : { type: "tool_search" };
}

/** The target's whole list of tools. */
export function definitionsOf(
  tools: { definition: JsonObject }[],
  target: Target,
  search: ToolSearch = "bm25",
): JsonObject[] {
  const definitions = tools.map(({ definition }) => definition);
  const isSearched = definitions.some((definition) => definition.defer_loading);
  return isSearched ? [searchToolOf(target, search), ...definitions] : definitions;
}
