import type { Conflict, Edit } from "@/lib/domain/edit";
import { isEditOf, needsCode } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch, SettingCode } from "@/lib/domain/patch";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { editsOverAgent } from "@/lib/schema/apply-variant";
import { compileSources } from "@/lib/sources/compile";
import { settingsCode } from "@/lib/sources/export/setting-code";
import { patchSources } from "@/lib/sources/patch";
import type { CapturedEdits } from "@/lib/sources/text-patch/patch-texts";
import { offeredTools } from "../runs/run-setup";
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
  const { sources, system = captured.system } = project;
  const edits = editsOverAgent({ sources, system }, activeVariant(project).edits).filter(
    (edit) => edit.kind === "system" || isEditOf(edit, ids),
  );
  return { tools, edits };
}

async function patchAgent(given: CapturedEdits, folder?: string): Promise<FolderPatch> {
  const { edits } = given;
  if (folder !== undefined && edits.length > 0) return patchFolder(folder, given);
  return { diff: "", refused: edits.map((edit) => ({ edit, message: NOT_WATCHED })), notes: [] };
}

/** With the project's own settings, since a shortlist also sends what a tool depends on. */
async function settingsOf(project: PatchInput, sandbox: Sandbox): Promise<SettingCode[]> {
  const variant = activeVariant(project);
  if (!variant.edits.some(needsCode)) return [];
  const { tools } = await compileSources(project.sources, sandbox);
  return settingsCode(variant.edits, offeredTools(tools, project, variant).tools);
}

/** `watchedFolder` must come from the command line, since its files are read. */
export async function patchProject(
  project: PatchInput,
  sandbox: Sandbox,
  watchedFolder?: string,
): Promise<Patch> {
  const captured = await capturedEditsOf(project, sandbox);
  const edits = activeVariant(project).edits.filter((edit) =>
    captured.edits.every(
      (one) => one !== edit && !(one.kind === "system" && edit.kind === "system"),
    ),
  );
  const refused = edits.flatMap((edit) => refusalOf(edit, project));
  const rest = edits.filter(
    (edit) => !needsCode(edit) && !refused.some((one) => one.edit === edit),
  );
  const patch = await patchSources(project.sources, rest, sandbox);
  const inAgent = await patchAgent(captured, watchedFolder);
  return {
    ...patch,
    diff: patch.diff + inAgent.diff,
    refused: [...refused, ...patch.refused, ...inAgent.refused],
    settings: await settingsOf(project, sandbox),
    notes: [...patch.notes, ...inAgent.notes],
  };
}
