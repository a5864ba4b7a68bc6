import type { Source } from "@/lib/domain/source";
import { ToolDefinition, type ToolSpec } from "@/lib/domain/tool";
import { stringifyJson } from "@/lib/utils/json";

/** Specs as a JSON document, in which each tool's name is its id. */
export function toolsSource(id: string, tools: ToolSpec[]): Source {
  const listed = tools.map((tool) => {
    // Under Anthropic's name, examples are never taken for the AI SDK's `{ input }`.
    const { inputExamples, ...definition } = ToolDefinition.parse(tool);
    const inputSchema = tool.writtenSchema ?? tool.inputSchema;
    return { ...definition, inputSchema, input_examples: inputExamples, ...tool.otherFields };
  });
  const text = `${stringifyJson({ tools: listed }, 2)}\n`;
  return { kind: "files", id, files: [{ path: `${id}.json`, text }] };
}
