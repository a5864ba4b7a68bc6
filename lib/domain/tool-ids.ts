import type { ToolSpec } from "./tool";

/** The tools whose handlers run a spec's calls: the tool itself, or those merged into it. */
export function originalsOf(tool: ToolSpec): ToolSpec[] {
  return tool.merged?.branches.map((branch) => branch.tool) ?? [tool];
}

export function originalIdsOf(tool: ToolSpec): string[] {
  return originalsOf(tool).map(({ id }) => id);
}

/** Finds an offered tool by its own id, or by that of any tool merged into it. */
export function offeredById<Tool extends ToolSpec>(tools: Tool[]): Map<string, Tool> {
  return new Map(
    tools.flatMap((tool) => [tool.id, ...originalIdsOf(tool)].map((id) => [id, tool])),
  );
}

/** Of the tool that the shortlist guard adds. No provider takes such a name for a tool. */
export const SEARCH_TOOL_ID = "#search";

/** The name of a call that the provider rejected without saying which tool it was for. */
export const UNNAMED_TOOL = "(unnamed)";
