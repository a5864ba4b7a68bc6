import type { Conflict, Edit } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch } from "@/lib/domain/patch";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { patchSources } from "@/lib/sources/patch";

type PatchInput = Pick<Project, "sources" | "variants" | "activeVariantId" | "toolSettings">;

/** A merged tool in the source has one set of settings, so a branch's own handler or limits would be lost. */
function refusalOf(edit: Edit, { toolSettings }: PatchInput): Conflict[] {
  for (const { toolId } of edit.kind === "merge" ? edit.branches : []) {
    const { needsApproval: _approval, effect: _effect, ...own } = toolSettings[toolId] ?? {};
    const [setting] = Object.entries(own).find(([, value]) => value !== undefined) ?? [];
    if (!setting) continue;
    const message = `This project sets \`${setting}\` for \`${toolId}\`, which the merged tool could not keep. Clear that setting, or keep the merge as an edit.`;
    return [{ edit, message }];
  }
  return [];
}

export async function patchProject(project: PatchInput, sandbox: Sandbox): Promise<Patch> {
  const { edits } = activeVariant(project);
  const refused = edits.flatMap((edit) => refusalOf(edit, project));
  const rest = edits.filter((edit) => !refused.some((one) => one.edit === edit));
  const patch = await patchSources(project.sources, rest, sandbox);
  return { ...patch, refused: [...refused, ...patch.refused] };
}
