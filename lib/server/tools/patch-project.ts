import type { Conflict, Edit } from "@/lib/domain/edit";
import { isEditOf } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch } from "@/lib/domain/patch";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { patchSources } from "@/lib/sources/patch";
import type { CapturedEdits } from "@/lib/sources/text-patch/patch-texts";
import { type FolderPatch, patchFolder } from "./patch-folder";

type PatchInput = Pick<Project, "sources" | "variants" | "activeVariantId" | "toolSettings"> & {
  system?: string;
};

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

const NOT_WATCHED =
  "Whetstone does not know where this agent's code is. Start the agent in its folder with `whetstone watch`, or make the edit by hand.";

/** The part of the edits that belongs in the code of a recorded agent. */
async function capturedEditsOf(project: PatchInput, sandbox: Sandbox): Promise<CapturedEdits> {
  const { id: sourceId, captured } = project.sources.find((source) => source.captured) ?? {};
  if (!captured) return { tools: [], edits: [] };
  const all = (await compileSources(project.sources, sandbox)).tools;
  const tools = all.filter(({ place }) => place?.sourceId === sourceId);
  const ids = new Set(tools.map(({ id }) => id));
  const edits = activeVariant(project).edits.filter((edit) => isEditOf(edit, ids));
  const { system: text = captured.system } = project;
  return {
    tools,
    edits,
    system: text === captured.system ? undefined : { was: captured.system, text },
  };
}

async function patchAgent(given: CapturedEdits, folder?: string): Promise<FolderPatch> {
  const { edits, system } = given;
  if (folder !== undefined && (edits.length > 0 || system)) return patchFolder(folder, given);
  const refused = edits.map((edit) => ({ edit, message: NOT_WATCHED }));
  return { diff: "", refused, notes: [], systemRefusal: system && NOT_WATCHED };
}

/** `watchedFolder` must come from the command line, since its files are read. */
export async function patchProject(
  project: PatchInput,
  sandbox: Sandbox,
  watchedFolder?: string,
): Promise<Patch> {
  const captured = await capturedEditsOf(project, sandbox);
  const edits = activeVariant(project).edits.filter((edit) => !captured.edits.includes(edit));
  const refused = edits.flatMap((edit) => refusalOf(edit, project));
  const rest = edits.filter((edit) => !refused.some((one) => one.edit === edit));
  const patch = await patchSources(project.sources, rest, sandbox);
  const inAgent = await patchAgent(captured, watchedFolder);
  return {
    ...patch,
    diff: patch.diff + inAgent.diff,
    refused: [...refused, ...patch.refused, ...inAgent.refused],
    systemRefusal: inAgent.systemRefusal,
    notes: [...patch.notes, ...inAgent.notes],
  };
}
