import type { Analysis } from "@/lib/domain/analysis";
import { instructionConflicts } from "@/lib/domain/mcp-instructions";
import { activeVariant } from "@/lib/domain/new-project";
import type { ToolsetFields } from "@/lib/domain/project";
import { charactersIn, isOversized } from "@/lib/domain/source-size";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { runTask } from "@/lib/utils/event-loop";
import { offeredTools } from "../runs/run-setup";
import { reviewTools } from "./review-tools";

export async function analyze(project: ToolsetFields, sandbox: Sandbox): Promise<Analysis> {
  const { sources, model, lintOff } = project;
  const compiled = await compileSources(sources, sandbox);
  const { tools, conflicts } = offeredTools(compiled.tools, project, activeVariant(project));
  // An oversized source is a problem already, and the lint must not parse it either.
  const readable = sources.filter((source) => !isOversized(source));
  const characters = readable.reduce((sum, source) => sum + charactersIn(source), 0);
  const review = await runTask(
    { name: "reviewTools", characters },
    reviewTools,
    tools,
    {
      sources: readable,
      model,
      lintOff,
    },
    compiled.problems,
  );
  const servers = sources.map(({ server }) => server?.name);
  const ofServers = instructionConflicts(servers, activeVariant(project).edits);
  return { ...compiled, ...review, edited: tools, conflicts: [...conflicts, ...ofServers] };
}

/** The tools as the model gets them. */
export async function toolsOffered(project: ToolsetFields, sandbox: Sandbox): Promise<ToolSpec[]> {
  const { tools } = await compileSources(project.sources, sandbox);
  return offeredTools(tools, project, activeVariant(project)).tools;
}
