import { chooseHandler } from "@/lib/domain/handler-choice";
import { allowedHosts } from "@/lib/domain/origins";
import type { Project } from "@/lib/domain/project";
import type { Handler, ToolSpec } from "@/lib/domain/tool";

/** The project's handler for a tool, or else the one that its source declares. */
export function handlerOf({ toolSettings }: Project, tool: ToolSpec): Handler | undefined {
  return toolSettings[tool.id]?.handler ?? tool.settings?.handler;
}

export function handlerKindIn(project: Project, tool: ToolSpec): ReturnType<typeof chooseHandler> {
  const settled = { ...tool, settings: { handler: handlerOf(project, tool) } };
  return chooseHandler(settled, { sources: project.sources, hosts: allowedHosts(project) });
}
