import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";

/** Specs as a JSON document, in which each tool's name is its id. */
export function toolsSource(id: string, tools: ToolSpec[]): Source {
  const listed = tools.map(({ name, description, inputSchema, outputSchema }) => ({
    name,
    description,
    inputSchema,
    outputSchema,
  }));
  const text = `${JSON.stringify({ tools: listed }, null, 2)}\n`;
  return { kind: "files", id, files: [{ path: `${id}.json`, text }] };
}
