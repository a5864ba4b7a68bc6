import type { Compiled } from "@/lib/domain/analysis";
import type { Conflict, Variant } from "@/lib/domain/edit";
import { allowedHosts } from "@/lib/domain/origins";
import { describeProblem } from "@/lib/domain/problems";
import type { Project } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import { withoutPastedBlocks } from "@/lib/domain/server-blocks";
import type { ToolSpec } from "@/lib/domain/tool";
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

/** The tools that a model is offered: the specs, with a project's settings and a variant's edits. */
export function offeredTools(
  tools: ToolSpec[],
  { toolSettings }: Pick<Project, "toolSettings">,
  variant: Variant,
): { tools: ToolSpec[]; conflicts: Conflict[] } {
  const settle = (tool: ToolSpec): ToolSpec => withSettings(tool, toolSettings);
  const edited = applyEdits(tools.map(settle), variant.edits);
  return { ...edited, tools: edited.tools.map((tool) => (tool.merged ? settle(tool) : tool)) };
}

export function buildSetup(project: SetupFields, variant: Variant, compiled: Compiled): RunSetup {
  const broken = compiled.problems.find(({ severity }) => severity === "error");
  if (broken && compiled.tools.length === 0) {
    throw new InputError(`No tool loaded. ${describeProblem(broken)}`);
  }
  const { sources, system, model, guards, faults } = project;
  const { tools } = offeredTools(compiled.tools, project, variant);
  return {
    sources: withoutPastedBlocks(sources),
    variant: variant.name,
    edits: variant.edits,
    tools,
    hosts: allowedHosts(project),
    system,
    model,
    guards,
    faults,
  };
}
