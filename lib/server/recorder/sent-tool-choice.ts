import type { JsonObject } from "@/lib/domain/json";
import type { ToolChoice } from "@/lib/domain/model";
import { listAt, textAt, valueAt } from "@/lib/utils/json";

/** A request's tool choice, in any of the four formats. `toolIds` has the ids of renamed tools. */
export function readToolChoice(
  body: JsonObject,
  toolIds?: ReadonlyMap<string, string>,
): ToolChoice {
  const given = body.tool_choice ?? valueAt(body, "toolConfig", "functionCallingConfig") ?? null;
  const mode = typeof given === "string" ? given : textAt(given, "mode") || textAt(given, "type");
  if (/^none$/i.test(mode)) return "none";
  if (!/^(?:required|any|function|tool)$/i.test(mode)) return "auto";
  const isOnlyAllowed = listAt(given, "allowedFunctionNames").length === 1;
  const name = isOnlyAllowed
    ? textAt(given, "allowedFunctionNames", 0)
    : textAt(given, "name") || textAt(given, "function", "name");
  return name ? { toolId: toolIds?.get(name) ?? name } : "required";
}
