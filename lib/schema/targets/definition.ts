import type { JsonObject } from "@/lib/domain/json";
import { ToolDefinition, type ToolSpec } from "@/lib/domain/tool";
import { withoutUndefined } from "@/lib/utils/collections";
import { propertiesOf } from "../walk";
import type { Target } from "./target";

type Parts = { name: string; schema: JsonObject; strict: boolean };

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  idempotent: { readOnlyHint: false, idempotentHint: true },
  write: { readOnlyHint: false },
};

/** One entry of the target's own list of tools. */
export function definitionOf(tool: ToolSpec, target: Target, parts: Parts): JsonObject {
  const { name, schema, strict } = parts;
  const head = { name, description: tool.description };
  switch (target) {
    // Left out, `strict` means different things to OpenAI's two APIs, so it is always stated.
    case "openai":
    case "openai-strict":
      return { type: "function", function: { ...head, parameters: schema, strict } };
    case "openai-responses":
      return { type: "function", ...head, parameters: schema, strict };
    case "ollama":
    case "llamacpp":
      return { type: "function", function: { ...head, parameters: schema } };
    case "anthropic":
    case "anthropic-strict":
      return { ...head, input_schema: schema, ...(strict && { strict }) };
    case "gemini":
      return Object.keys(propertiesOf(schema)).length > 0 ? { ...head, parameters: schema } : head;
    case "mcp": {
      const effect = tool.settings?.effect;
      return {
        ...withoutUndefined(ToolDefinition.parse(tool)),
        name,
        inputSchema: schema,
        ...(effect && { annotations: ANNOTATIONS[effect] }),
      };
    }
  }
}
