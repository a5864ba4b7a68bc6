import type { Json, JsonObject } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { memoized } from "@/lib/utils/collections";
import { asText, isObject, listAt, textAt } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";

const deferred = memoized((tool: ToolSpec): ToolSpec => ({ ...tool, deferLoading: true }));

const allDeferred = memoized((tools: ToolSpec[]): ToolSpec[] =>
  tools.some((tool) => tool.deferLoading)
    ? tools
    : tools.map((tool) => (tool.deferLoading === false ? tool : deferred(tool))),
);

/** With tool search on, every tool is deferred, unless the tools themselves say which are. */
export function withToolSearch(tools: ToolSpec[], { toolSearch }: ModelSettings): ToolSpec[] {
  return toolSearch ? allDeferred(tools) : tools;
}

/** Whether a block of Anthropic's, or an item of OpenAI's, is a search that the provider ran, or its result. */
export function isSearchBlock(block: Json | undefined): block is JsonObject {
  const type = textAt(block, "type");
  const kind = type === "server_tool_use" ? textAt(block, "name") : type;
  return kind.startsWith("tool_search_") && textAt(block, "execution") !== "client";
}

/** The names of the tools that a search found. OpenAI may group them in namespaces. */
export function toolsFoundBy(block: JsonObject): string[] {
  const namesIn = (tool: Json): string[] =>
    isObject(tool) && tool.tools ? listAt(tool, "tools").flatMap(namesIn) : [textAt(tool, "name")];
  return [
    ...listAt(block, "content", "tool_references").map((each) => textAt(each, "tool_name")),
    ...listAt(block, "tools").flatMap(namesIn),
  ];
}

/** One sentence for the timeline. */
export function describeSearchBlock(block: JsonObject): string {
  const asked = block.input ?? block.arguments;
  if (asked !== undefined) return `The model searched the deferred tools with ${asText(asked)}.`;
  const error = textAt(block, "content", "error_code");
  if (error) return `The provider's search failed: ${error}.`;
  const found = toolsFoundBy(block).map(code);
  return `The provider's search found ${found.length > 0 ? listed(found) : "no tool"}.`;
}
