import type { Analysis } from "@/lib/domain/analysis";
import { activeVariant } from "@/lib/domain/new-project";
import { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import { lint } from "@/lib/lint/lint";
import { targetOf } from "@/lib/models/providers";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { convertTools } from "@/lib/schema/targets/convert";
import { estimateTokens } from "@/lib/schema/tokens";
import { compileSources } from "@/lib/sources/compile";
import { checkInput } from "../check-input";
import { offeredTools } from "../runs/run-setup";

/** The part of a project that decides what its tools are. It need not have been saved. */
const Draft = Project.pick({
  sources: true,
  variants: true,
  activeVariantId: true,
  toolSettings: true,
  model: true,
  lintOff: true,
});

export async function analyze(draft: unknown, sandbox: Sandbox): Promise<Analysis> {
  const project = checkInput(Draft, draft, "The project");
  const { sources, model, lintOff } = project;
  const compiled = await compileSources(sources, sandbox);
  const { tools, conflicts } = offeredTools(compiled.tools, project, activeVariant(project));
  const target = targetOf(model);
  const findings = await lint({
    tools,
    sources,
    target: model.provider === "builtin" ? undefined : target,
    off: lintOff,
  });
  const converted = convertTools(tools, target).tools;
  const tokens = converted.map(({ toolId, definition }) => [toolId, estimateTokens(definition)]);
  return { ...compiled, edited: tools, conflicts, findings, tokens: Object.fromEntries(tokens) };
}

/** The sources with the active variant's edits written into them. Nothing is saved. */
export async function patch(
  draft: unknown,
  sandbox: Sandbox,
): Promise<{ sources: Source[]; diff: string }> {
  const project = checkInput(Draft, draft, "The project");
  const { patchSources } = await import("@/lib/sources/patch");
  return patchSources(project.sources, activeVariant(project).edits, sandbox);
}
