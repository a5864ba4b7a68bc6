import type { Compiled } from "@/lib/domain/analysis";
import type { Conflict, Variant } from "@/lib/domain/edit";
import { instructionsOf } from "@/lib/domain/mcp-instructions";
import { allowedHosts } from "@/lib/domain/origins";
import { describeProblem } from "@/lib/domain/problems";
import type { Project } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import { withoutPastedBlocks } from "@/lib/domain/server-blocks";
import type { ToolSpec } from "@/lib/domain/tool";
import { applyVariant, type Editable } from "@/lib/schema/apply-variant";
import { applyEdits } from "@/lib/schema/edits";
import { InputError } from "@/lib/utils/errors";

type SetupFields = Pick<
  Project,
  "sources" | "hosts" | "toolSettings" | "system" | "model" | "guards" | "faults"
>;

function withSettings(tool: ToolSpec, byId: Project["toolSettings"]): ToolSpec {
  if (!Object.hasOwn(byId, tool.id)) return tool;
  const given = Object.entries(byId[tool.id] ?? {}).filter(([, value]) => value !== undefined);
  return { ...tool, settings: { ...tool.settings, ...Object.fromEntries(given) } };
}

function withMergedSettings(tools: ToolSpec[], byId: Project["toolSettings"]): ToolSpec[] {
  return tools.map((tool) => (tool.merged ? withSettings(tool, byId) : tool));
}

/** The tools that a model is offered: the specs, with a project's settings and a variant's edits. */
export function offeredTools(
  tools: ToolSpec[],
  { toolSettings }: Pick<Project, "toolSettings">,
  variant: Variant,
): { tools: ToolSpec[]; conflicts: Conflict[] } {
  const settled = tools.map((tool) => withSettings(tool, toolSettings));
  const edited = applyEdits(settled, variant.edits);
  return { ...edited, tools: withMergedSettings(edited.tools, toolSettings) };
}

/** Likewise the whole agent: also its system prompt, model settings and guards. */
export function editedAgent(
  tools: ToolSpec[],
  project: Pick<Project, "toolSettings" | "system" | "model" | "guards">,
  variant: Variant,
): Editable {
  const settled = tools.map((tool) => withSettings(tool, project.toolSettings));
  const { conflicts: _shown, ...agent } = applyVariant(
    { ...project, tools: settled },
    variant.edits,
  );
  return { ...agent, tools: withMergedSettings(agent.tools, project.toolSettings) };
}

export function buildSetup(project: SetupFields, variant: Variant, compiled: Compiled): RunSetup {
  const broken = compiled.problems.find(({ severity }) => severity === "error");
  if (broken && compiled.tools.length === 0) {
    throw new InputError(`No tool loaded. ${describeProblem(broken)}`);
  }
  const { sources, faults } = project;
  const { tools, system, model, guards } = editedAgent(compiled.tools, project, variant);
  const instructions = instructionsOf(sources, variant.edits);
  return {
    sources: withoutPastedBlocks(sources),
    variant: variant.name,
    edits: variant.edits,
    tools,
    hosts: allowedHosts(project),
    system,
    ...(instructions && { instructions }),
    model,
    guards,
    faults,
  };
}
