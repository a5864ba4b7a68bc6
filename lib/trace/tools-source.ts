import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { stringifyJson } from "@/lib/utils/json";

/** Specs as a JSON document, in which each tool's name is its id. */
export function toolsSource(id: string, tools: ToolSpec[]): Source {
  const listed = tools.map(({ name, description, inputSchema, outputSchema }) => ({
    name,
    description,
    inputSchema,
    outputSchema,
  }));
  const text = `${stringifyJson({ tools: listed }, 2)}\n`;
  return { kind: "files", id, files: [{ path: `${id}.json`, text }] };
}
