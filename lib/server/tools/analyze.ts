import type { Analysis } from "@/lib/domain/analysis";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch } from "@/lib/domain/patch";
import { Project } from "@/lib/domain/project";
import { charactersIn, isOversized } from "@/lib/domain/source-size";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { runTask } from "@/lib/utils/event-loop";
import { checkInput } from "../check-input";
import { offeredTools } from "../runs/run-setup";
import { reviewTools } from "./review-tools";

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
  // An oversized source is a problem already, and the lint must not parse it either.
  const readable = sources.filter((source) => !isOversized(source));
  const characters = readable.reduce((sum, source) => sum + charactersIn(source), 0);
  const review = await runTask({ name: "reviewTools", characters }, reviewTools, tools, {
    sources: readable,
    model,
    lintOff,
  });
  return { ...compiled, ...review, edited: tools, conflicts };
}

/** The sources with the active variant's edits written into them. Nothing is saved. */
export async function patch(draft: unknown, sandbox: Sandbox): Promise<Patch> {
  const project = checkInput(Draft, draft, "The project");
  const { patchProject } = await import("./patch-project");
  return patchProject(project, sandbox);
}
