import type { LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import type { ToolSpec } from "@/lib/domain/tool";
import { type ConvertedTool, convertTools, memoizedByTarget } from "@/lib/schema/targets/convert";
import type { Target } from "@/lib/schema/targets/target";
import { uniqueBy } from "@/lib/utils/collections";

type ProviderTool = ConvertedTool & { spec: ToolSpec };

export type ProviderTools = {
  target: Target;
  list: ProviderTool[];
  /** Says which tools were left out, because the provider would reject the whole request. */
  omitted: string;
  /** Whether some are deferred, and so the provider's search tool is sent too. */
  hasSearch: boolean;
  /**
   * Names, and the options for which the SDK sets a header or a mode. It would rewrite the schemas,
   * so our converted tools replace these in the body.
   */
  placeholders: LanguageModelV3FunctionTool[];
  /** One placeholder for each mix of those options, which is all that most SDKs need. */
  samples: LanguageModelV3FunctionTool[];
  byWireName: Map<string, ProviderTool>;
  bySpecName: Map<string, ProviderTool>;
};

/** Converts a list once, however many steps and trials send it. */
export const toProviderTools = memoizedByTarget((specs: ToolSpec[], target): ProviderTools => {
  const byId = new Map(specs.map((spec) => [spec.id, spec]));
  const conversion = convertTools(specs, target);
  const list = conversion.tools.flatMap((tool) => {
    const spec = byId.get(tool.toolId);
    return spec ? [{ ...tool, spec }] : [];
  });
  const placeholders = list.map(
    ({ name, spec, definition }): LanguageModelV3FunctionTool => ({
      type: "function",
      name,
      strict: spec.strict,
      inputExamples: definition.input_examples ? [] : undefined,
      inputSchema: { type: "object" },
    }),
  );
  return {
    target,
    list,
    omitted: conversion.problems
      .flatMap(({ tool, severity, message }) =>
        tool && severity === "error" ? [`${byId.get(tool)?.name} was not sent. ${message}`] : [],
      )
      .join(" "),
    hasSearch: list.some(({ definition }) => definition.defer_loading),
    placeholders,
    samples: uniqueBy(placeholders, ({ strict, inputExamples }) => `${strict} ${!inputExamples}`),
    byWireName: new Map(list.map((tool) => [tool.name, tool])),
    bySpecName: new Map(list.map((tool) => [tool.spec.name, tool])),
  };
});
