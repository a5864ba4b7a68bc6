import { looksLikeOpenApi, looksLikeServers } from "@/lib/domain/document-kinds";
import type { Conflict, Edit } from "@/lib/domain/edit";
import { needsCode, subjectOf } from "@/lib/domain/edited-tool";
import type { SettingCode } from "@/lib/domain/patch";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { describeEdit, textToPaste } from "@/lib/schema/edit-text";
import { applyEdits } from "@/lib/schema/edits";
import { patchFolder } from "@/lib/server/tools/patch-folder";
import { settingsCode } from "@/lib/sources/export/setting-code";
import { patchSources } from "@/lib/sources/patch";
import { notesOnOldNames } from "@/lib/sources/patch/old-names";
import type { CapturedEdits } from "@/lib/sources/text-patch/patch-texts";
import { loadNatively } from "../input/load-natively";
import { readFromDisk } from "../input/read-tools";
import { otherFilesNaming, withFolder } from "../input/repository";

export type Refusal = { toolId: string; message: string };
export type Setting = Omit<SettingCode, "edit"> & { kind: Edit["kind"]; title: string };
export type FilePatch = { patch: string; refused: Refusal[]; notes: string[]; settings: Setting[] };

export function refusalOf({ edit, message }: Conflict): Refusal {
  return { toolId: subjectOf(edit) ?? edit.kind, message };
}

/** The edits as a patch on a TOOLS file and those that it imports, or on a group in a folder, as they are on disk now. */
export async function patchFiles(
  path: string,
  edits: Edit[],
  sandbox: Sandbox,
  group?: string,
  /** Needed only where they come from a server or an API's description. */
  tools: ToolSpec[] = [],
): Promise<FilePatch> {
  const disk = await loadNatively(await readFromDisk(path, group), sandbox);
  const text = disk.source.files[0]?.text ?? "";
  if (looksLikeServers(text) || looksLikeOpenApi(text)) {
    const message = `The tools are not in ${path} as it stands, so change them where they come from.`;
    const refused = edits
      .filter((edit) => !needsCode(edit))
      .map((edit) => refusalOf({ edit, message }));
    const settings = settingsCode(edits, applyEdits(tools, edits).tools);
    return { patch: "", refused, notes: [], settings: settings.map(settingOf) };
  }
  const { diff, refused, oldNames, notes, settings } = await patchSources(
    [withFolder(disk)],
    edits,
    sandbox,
  );
  notes.push(...notesOnOldNames(oldNames, otherFilesNaming(oldNames, disk)));
  // A tool's new text is in the file of edits, but where to put a prompt or an order is less plain.
  const refusals = refused.map((one) => (subjectOf(one.edit) ? refusalOf : refusalWithPaste)(one));
  return { patch: diff, refused: refusals, notes, settings: settings.map(settingOf) };
}

function refusalWithPaste(conflict: Conflict): Refusal {
  const [refusal, text] = [refusalOf(conflict), textToPaste(conflict.edit)];
  return text ? { ...refusal, message: `${refusal.message} Paste this:\n${text}` } : refusal;
}

function settingOf({ edit, code, files }: SettingCode): Setting {
  return { kind: edit.kind, title: describeEdit(edit), code, files };
}

/** Edits of captured tools as a patch on the agent's folder, or on one file of it. */
export async function patchCapturedFiles(path: string, given: CapturedEdits): Promise<FilePatch> {
  const { diff, notes, refused } = await patchFolder(path, given);
  const settings = settingsCode(given.edits, applyEdits(given.tools, given.edits).tools);
  return {
    patch: diff,
    refused: refused.map(refusalWithPaste),
    notes,
    settings: settings.map(settingOf),
  };
}

/** The prompt is often in another file than the tools, so if `written` lacks it, the whole folder is searched. */
export async function withPromptFromFolder(
  folder: string,
  written: FilePatch,
  edits: Edit[],
  isUntried = false,
): Promise<FilePatch> {
  const own = edits.filter(({ kind }) => kind === "system");
  const others = written.refused.filter(({ toolId }) => toolId !== "system");
  if (own.length === 0 || (!isUntried && others.length === written.refused.length)) return written;
  const prompt = await patchCapturedFiles(folder, { tools: [], edits: own });
  return {
    ...written,
    patch: written.patch + prompt.patch,
    refused: [...others, ...prompt.refused],
  };
}
