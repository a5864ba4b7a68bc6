import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Toolbox } from "@/lib/domain/toolbox";

/** Answers the tools that a case has `results` for. They are the user's own mocks, not stand-ins. */
export function withCaseResults(toolbox: Toolbox, results: JsonObject | undefined): Toolbox {
  if (!results) return toolbox;
  const isAnswered = ({ id }: ToolSpec): boolean => Object.hasOwn(results, id);
  return {
    ...toolbox,
    handlerOf: (tool) => ({
      ...toolbox.handlerOf(tool),
      ...(isAnswered(tool) && { kind: "mock" }),
    }),
    execute: async (tool, input, context) =>
      isAnswered(tool)
        ? { ok: true, value: results[tool.id] ?? null }
        : toolbox.execute(tool, input, context),
  };
}
